// The processes that share a solve: those of MPI_COMM_WORLD with -DWITH_MPI,
// and otherwise this one alone.

#ifndef XTEAM_EXAMPLES_RANKS_H
#define XTEAM_EXAMPLES_RANKS_H

#ifdef WITH_MPI
#include <mpi.h>
#include <omp.h>

struct Ranks {
  int Mine = 0;
  int Count = 1;

  /// Gives each rank of a node its own device, as far as they go.
  Ranks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &Mine);
    MPI_Comm_size(MPI_COMM_WORLD, &Count);
    MPI_Comm Node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &Node);
    int OnNode = 0;
    MPI_Comm_rank(Node, &OnNode);
    MPI_Comm_free(&Node);
    if (int Devices = omp_get_num_devices())
      omp_set_default_device(OnNode % Devices);
  }
  ~Ranks() { MPI_Finalize(); }

  double sum(double Value) const {
    MPI_Allreduce(MPI_IN_PLACE, &Value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return Value;
  }

  /// Fills the ghost planes, 0 and Planes + 1, of a vector on the device.
  void exchangeGhosts(double *V, int PlaneSize, int Planes) const {
    shift(V + PlaneSize, Mine - 1, V + ((Planes + 1L) * PlaneSize), Mine + 1,
          PlaneSize);
    shift(V + (1L * Planes * PlaneSize), Mine + 1, V, Mine - 1, PlaneSize);
  }

private:
  void shift(double *Out, int To, double *In, int From, int Size) const {
    bool Sends = To >= 0 && To < Count, Receives = From >= 0 && From < Count;
#pragma omp target update from(Out[0 : Size]) if (Sends)
    MPI_Sendrecv(Out, Size, MPI_DOUBLE, Sends ? To : MPI_PROC_NULL, 0, In, Size,
                 MPI_DOUBLE, Receives ? From : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
#pragma omp target update to(In[0 : Size]) if (Receives)
  }
};

#else

struct Ranks {
  int Mine = 0;
  int Count = 1;

  double sum(double Value) const { return Value; }
  void exchangeGhosts(double *, int, int) const {}
};

#endif
#endif
