// Gives the devices of libomptarget's host plugin memory of their own.
//
// The plugin allocates with malloc and copies with memcpy, and has no interface
// to change that. So libomptarget's imports of those functions are pointed
// here. malloc is not told the device, so the calls that lead to it are wrapped
// to note that. What any other call allocates is pinned memory.

#include "Machine.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

extern "C" {
int omp_get_default_device();
int omp_get_initial_device();
void __tgt_rtl_init();
}

namespace xteam::sim {

static thread_local int64_t DeviceOfCall = AnyDevice;

CallForDevice::CallForDevice(int64_t Device)
    : Outer(std::exchange(DeviceOfCall,
                          Device == -1 ? omp_get_default_device() : Device)) {}

CallForDevice::~CallForDevice() { DeviceOfCall = Outer; }

int64_t CallForDevice::device() { return DeviceOfCall; }

static void *pluginMalloc(size_t Bytes) {
  if (DeviceOfCall == AnyDevice)
    return allocatePinned(Bytes);
  if (DeviceOfCall == omp_get_initial_device())
    return std::malloc(Bytes);
  return allocateOnDevice(Bytes, DeviceOfCall);
}

static void *storageForCopy(void *Pointer, size_t Bytes) {
  const auto *Address = static_cast<const char *>(Pointer);
  const Block *Near = blockNear(Address);
  if (!Near || Bytes == 0)
    return Pointer;
  if (!Near->isLiveAt(Address, Bytes))
    fail("a copy by the host: " + describeMiss(*Near, Address, Bytes));
  return Near->storageOf(Address);
}

static void *pluginMemcpy(void *To, void *From, size_t Bytes) {
  std::memcpy(storageForCopy(To, Bytes), storageForCopy(From, Bytes), Bytes);
  return To;
}

static void *pluginMemset(void *To, int Value, size_t Bytes) {
  std::memset(storageForCopy(To, Bytes), Value, Bytes);
  return To;
}

/// The loader has turned these entries into addresses.
template <class Type>
static Type dynamicEntry(const link_map &Library, Elf64_Sxword Tag) {
  for (const Elf64_Dyn *Entry = Library.l_ld; Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == Tag)
      return std::bit_cast<Type>(Entry->d_un);
  return {};
}

template <class Function>
static void replaceImport(const link_map &Library, std::string_view Name,
                          Function *Replacement) {
  const auto *Symbols = dynamicEntry<const Elf64_Sym *>(Library, DT_SYMTAB);
  const auto *Names = dynamicEntry<const char *>(Library, DT_STRTAB);
  const std::span Imports(dynamicEntry<const Elf64_Rela *>(Library, DT_JMPREL),
                          dynamicEntry<size_t>(Library, DT_PLTRELSZ) /
                              sizeof(Elf64_Rela));
  for (const Elf64_Rela &Import : Imports) {
    if (Name != Names + Symbols[ELF64_R_SYM(Import.r_info)].st_name)
      continue;
    const uintptr_t Slot = Library.l_addr + Import.r_offset;
    if (mprotect(std::bit_cast<void *>(Slot - Slot % getpagesize()), 1,
                 PROT_READ | PROT_WRITE) != 0)
      break;
    *std::bit_cast<Function **>(Slot) = Replacement;
    return;
  }
  fail("cannot replace " + std::string(Name) + " in " + Library.l_name);
}

static void takeOverPluginMemory() {
  Dl_info Symbol;
  link_map *Library = nullptr;
  if (!dladdr1(reinterpret_cast<void *>(__tgt_rtl_init), &Symbol,
               reinterpret_cast<void **>(&Library), RTLD_DL_LINKMAP))
    fail("cannot find libomptarget");
  replaceImport(*Library, "free", freeAnywhere);
  replaceImport(*Library, "memcpy", pluginMemcpy);
  replaceImport(*Library, "memset", pluginMemset);
  replaceImport(*Library, "malloc", pluginMalloc);
  // libomptarget's cache of small blocks would hide that they are freed.
  setenv("LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD", "0", false);
}

SIM_WRAP(__tgt_register_lib, void, (abi::OffloadBinary * Binary)) {
  static std::once_flag Once;
  std::call_once(Once, takeOverPluginMemory);
  for (const abi::OffloadEntry &Entry :
       std::span(Binary->EntriesBegin, Binary->EntriesEnd))
    if (Entry.Flags == abi::RequirementsEntry &&
        (Entry.Data & abi::RequiresUnifiedMemory))
      MemoryIsUnified = true;
  __tgt_register_lib(Binary);
}

SIM_WRAP(__tgt_target_data_begin_mapper, void,
         (void *Location, int64_t Device, int32_t Count, void *Bases,
          void *Begins, void *Sizes, void *Types, void *Names, void *Mappers)) {
  const CallForDevice Call(Device);
  __tgt_target_data_begin_mapper(Location, Device, Count, Bases, Begins, Sizes,
                                 Types, Names, Mappers);
}

SIM_WRAP(__tgt_target_data_begin_nowait_mapper, void,
         (void *Location, int64_t Device, int32_t Count, void *Bases,
          void *Begins, void *Sizes, void *Types, void *Names, void *Mappers,
          int32_t NumDependences, void *Dependences, int32_t NumUnaliased,
          void *Unaliased)) {
  const CallForDevice Call(Device);
  __tgt_target_data_begin_nowait_mapper(
      Location, Device, Count, Bases, Begins, Sizes, Types, Names, Mappers,
      NumDependences, Dependences, NumUnaliased, Unaliased);
}

SIM_WRAP(omp_target_alloc, void *, (size_t Bytes, int Device)) {
  const CallForDevice Call(Device);
  return omp_target_alloc(Bytes, Device);
}

SIM_WRAP(llvm_omp_target_alloc_device, void *, (size_t Bytes, int Device)) {
  const CallForDevice Call(Device);
  return llvm_omp_target_alloc_device(Bytes, Device);
}

SIM_WRAP(llvm_omp_target_lock_mem, void *,
         (char *Begin, size_t Bytes, int Device)) {
  pin({Begin, Bytes});
  return llvm_omp_target_lock_mem(Begin, Bytes, Device);
}

SIM_WRAP(llvm_omp_target_unlock_mem, void, (void *Begin, int Device)) {
  llvm_omp_target_unlock_mem(Begin, Device);
  unpin(Begin);
}

} // namespace xteam::sim
