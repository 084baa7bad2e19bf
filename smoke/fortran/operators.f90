! Every reduction operator, on integer, real, complex and logical kinds.
! FUSED: 4
include 'smoke.inc'

program operators
  use smoke
  implicit none
  integer, parameter :: n = 3000

  call integers()
  call reals()
  call complex_numbers()
  call logicals()
  call finish()
contains
  subroutine integers()
    integer(1) :: low
    integer(2) :: parity, high
    integer(4) :: all_bits, any_bits, product
    integer(8) :: total
    integer :: i
    low = 100; parity = 1; high = -30000
    all_bits = -1; any_bits = 0; product = 3; total = 2_8**40
    !$omp target teams distribute parallel do reduction(min: low) reduction(ieor: parity) &
    !$omp reduction(max: high) reduction(iand: all_bits) reduction(ior: any_bits) &
    !$omp reduction(*: product) reduction(+: total)
    do i = 1, n
      low = min(low, int(50 - i / 20, 1))
      parity = ieor(parity, int(i, 2))
      high = max(high, int(-i, 2))
      if (i == 777) all_bits = iand(all_bits, 255)
      any_bits = ior(any_bits, 2 * i)
      if (mod(i, 1000) == 0) product = product * (-2)
      total = total + i
    end do
    call check(low == -100 .and. high == -1, 'integer min and max')
    call check(parity == 3001 .and. all_bits == 255 .and. any_bits == 8190, 'bits')
    call check(product == -24 .and. total == 2_8**40 + n * (n + 1) / 2, 'integer * and +')
  end subroutine

  subroutine reals()
    real(4) :: total, low
    real(8) :: product, high
    integer :: i
    total = 0.5; low = 9; product = 3; high = -1d9
    !$omp target teams distribute parallel do reduction(+: total) reduction(min: low) &
    !$omp reduction(*: product) reduction(max: high)
    do i = 1, n
      total = total + mod(i, 4)
      low = min(low, abs(i - 1234) + 2.0)
      if (mod(i, 500) == 0) product = product * 0.5d0
      high = max(high, -5d0 - i)
    end do
    call check(total == 4500.5 .and. product == 3d0 / 64, 'real + and *')
    call check(low == 2 .and. high == -6, 'real min and max')
  end subroutine

  subroutine complex_numbers()
    complex(4) :: total
    complex(8) :: product
    integer :: i
    total = (1, 2); product = (3, 0)
    !$omp target teams distribute parallel do reduction(+: total) reduction(*: product)
    do i = 1, n
      total = total + cmplx(1, -mod(i, 2))
      if (mod(i, 1000) == 0) product = product * (1d0, 1d0)
    end do
    call check(total == (3001, -1498) .and. product == (-6, 6), 'complex + and *')
  end subroutine

  subroutine logicals()
    logical(1) :: every, none
    logical(4) :: some, still_every, same
    logical(8) :: differs
    integer :: i
    every = .true.; none = .false.; some = .false.; still_every = .true.
    same = .true.; differs = .false.
    !$omp target teams distribute parallel do reduction(.and.: every, still_every) &
    !$omp reduction(.or.: some, none) reduction(.eqv.: same) reduction(.neqv.: differs)
    do i = 1, n
      every = every .and. i /= 2999
      still_every = still_every .and. i > 0
      some = some .or. i == 65
      none = none .or. i < 0
      same = same .eqv. mod(i, 1000) /= 0
      differs = differs .neqv. mod(i, 600) == 0
    end do
    call check(logical(still_every .and. .not. every), '.and.')
    call check(logical(some .and. .not. none), '.or.')
    call check(logical(differs .and. .not. same), '.eqv. and .neqv.')
  end subroutine
end program
