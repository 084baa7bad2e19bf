// A stand-in for NVIDIA's driver, with one device.

#include <stdio.h>

int cuInit(unsigned Flags) { return (int)Flags; }

int cuDeviceGet(int *Device, int Number) {
  *Device = Number;
  return Number > 0;
}

int cuDeviceGetName(char *Name, int Size, int Device) {
  snprintf(Name, Size, "Mock GPU %d", Device);
  return 0;
}

int cuDeviceGetAttribute(int *Value, int Attribute, int Device) {
  static const int Values[] = {[10] = 32, [16] = 132, [75] = 9, [76] = 0};
  *Value = Values[Attribute];
  return Device;
}
