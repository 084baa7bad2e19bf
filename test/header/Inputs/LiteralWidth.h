// Makes the header read the wave size as the literal LANES.

#include <gpuintrin.h>
#define __gpu_num_lanes() LANES
