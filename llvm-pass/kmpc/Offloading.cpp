#include "kmpc/Offloading.h"

#include "kmpc/Kernel.h"
#include "kmpc/Outlined.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"

namespace xteam::kmpc {

using enum omp::OpenMPOffloadMappingFlags;

static constexpr bool same(abi::MapType Ours,
                           omp::OpenMPOffloadMappingFlags Theirs) {
  return static_cast<uint64_t>(Ours) == static_cast<uint64_t>(Theirs);
}

static_assert(abi::KernelArgumentsVersion == OMP_KERNEL_ARG_VERSION);
static_assert(same(abi::MapTo, OMP_MAP_TO) &&
              same(abi::MapFrom, OMP_MAP_FROM) &&
              same(abi::MapAlways, OMP_MAP_ALWAYS) &&
              same(abi::MapPointerAndObject, OMP_MAP_PTR_AND_OBJ) &&
              same(abi::MapKernelArgument, OMP_MAP_TARGET_PARAM) &&
              same(abi::MapReturnAddress, OMP_MAP_RETURN_PARAM) &&
              same(abi::MapPrivate, OMP_MAP_PRIVATE) &&
              same(abi::MapLiteral, OMP_MAP_LITERAL) &&
              same(abi::MapImplicit, OMP_MAP_IMPLICIT) &&
              same(abi::MapClose, OMP_MAP_CLOSE) &&
              same(abi::MapPresent, OMP_MAP_PRESENT) &&
              same(abi::MapHold, OMP_MAP_OMPX_HOLD) &&
              same(abi::MapAttach, OMP_MAP_ATTACH) &&
              same(abi::MapMemberOf, OMP_MAP_MEMBER_OF));

std::vector<OffloadEntry> OffloadEntry::in(Module &M) {
  std::vector<OffloadEntry> Entries;
  for (GlobalVariable &G : M.globals())
    if (G.getSection() == "llvm_offload_entries" && !G.isDeclaration())
      Entries.push_back({&G});
  return Entries;
}

template <class Field>
static Constant *read(OffloadEntry Entry, Field abi::OffloadEntry::*Member) {
  return Entry.Global->getInitializer()->getAggregateElement(fieldIndex(
      Entry.Global->getValueType(), Member, Entry.Global->getDataLayout()));
}

Constant *OffloadEntry::address() const {
  return read(*this, &abi::OffloadEntry::Address);
}

StringRef OffloadEntry::symbol() const {
  StringRef Name;
  return getConstantStringInfo(read(*this, &abi::OffloadEntry::Name), Name)
             ? Name
             : "";
}

void OffloadEntry::setSymbol(StringRef Name) const {
  cast<GlobalVariable>(read(*this, &abi::OffloadEntry::Name))
      ->replaceInitializer(
          ConstantDataArray::getString(Global->getContext(), Name));
  Global->setName(".offloading.entry." + Name);
  address()->setName("." + Name + ".region_id");
}

bool namesIndirectFunction(const GlobalVariable &G) {
  return isNamedAfterTarget(G) && G.hasInitializer() &&
         isa<Function>(G.getInitializer()->stripPointerCastsAndAliases());
}

SmallVector<StringRef> embeddedImages(const Module &Host) {
  SmallVector<StringRef> Images;
  for (const GlobalVariable &G : Host.globals())
    if (G.getSection() == ".llvm.offloading")
      if (const auto *Data = dyn_cast<ConstantDataArray>(G.getInitializer()))
        Images.push_back(Data->getRawDataValues());
  return Images;
}

void LaunchCall::clearNoWait() const {
  IRBuilder<> B(Call);
  Value *Flags = B.CreateConstInBoundsGEP1_64(
      B.getInt8Ty(), arguments(), offsetof(abi::KernelArguments, Flags));
  B.CreateStore(
      B.CreateAnd(B.CreateLoad(B.getInt64Ty(), Flags), ~abi::NoWaitFlag),
      Flags);
}

std::vector<MapTypes> MapTypes::in(Module &M) {
  std::vector<MapTypes> Constructs;
  for (GlobalVariable &G : M.globals())
    if (G.getName().starts_with(".offload_maptypes") &&
        isa<ConstantDataArray>(G.getInitializer()))
      Constructs.push_back({&G});
  return Constructs;
}

Value *findBeginsOfCopyBack(User &User) {
  if (auto *Call = dyn_cast<CallInst>(&User))
    return isCall(Call, Fn::DataEnd) ? Call->getArgOperand(4) : nullptr;

  // A launch's record is filled field by field.
  auto *Store = dyn_cast<StoreInst>(&User);
  auto *Types =
      Store ? dyn_cast<GetElementPtrInst>(Store->getPointerOperand()) : nullptr;
  if (!Types || !Types->getSourceElementType()->isStructTy())
    return nullptr;
  const unsigned Begins =
      fieldIndex(Types->getSourceElementType(), &abi::KernelArguments::Begins,
                 Store->getDataLayout());
  for (llvm::User *Other : Types->getPointerOperand()->users())
    if (auto *Field = dyn_cast<GetElementPtrInst>(Other);
        Field && Field->getNumIndices() == 2 && Field->hasOneUse() &&
        cast<ConstantInt>(Field->getOperand(2))->equalsInt(Begins))
      return cast<StoreInst>(Field->user_back())->getValueOperand();
  return nullptr;
}

} // namespace xteam::kmpc
