// The twins of the kinds for which CUB has no device-wide algorithm. Each is
// one kernel, and has the signature of Twin::Launch.

#ifndef XTEAM_BENCH_KERNELS_H
#define XTEAM_BENCH_KERNELS_H

#include "../workloads/Data.h"

constexpr int BlockSize = 256;

void normaliseRows(const Data &D, int N, void *Result);
void shortRowNorms(const Data &D, int N, void *Result);
void longRowSums(const Data &D, int N, void *Result);
void rowSymmetries(const Data &D, int N, void *Result);
void distancesToQuery(const Data &D, int N, void *Result);
void scoresForQuery(const Data &D, int N, void *Result);
void matrixTimesVector(const Data &D, int N, void *Result);

void smoothPlane(const Data &D, int N, void *Result);
void updateInterior(const Data &D, int N, void *Result);
void diffuseSolid(const Data &D, int N, void *Result);
void advectPlane(const Data &D, int N, void *Result);

#endif
