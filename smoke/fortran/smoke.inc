! What every Fortran smoke program uses. A program passes by printing "ok".
module smoke
  use omp_lib
  implicit none
  integer :: failures = 0
contains
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print '(2a)', 'wrong: ', what
    failures = failures + 1
  end subroutine

  ! The runners make offloading mandatory, so if this region reaches a device,
  ! no other ran on the host.
  subroutine finish()
    logical :: on_host
    on_host = .true.
    !$omp target map(tofrom: on_host)
    on_host = omp_is_initial_device()
    !$omp end target
    call check(.not. on_host, 'the device')
    if (failures > 0) error stop
    print '(a)', 'ok'
  end subroutine
end module
