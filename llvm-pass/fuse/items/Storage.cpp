#include "fuse/items/Storage.h"

#include "fuse/model/Kernel.h"
#include "fuse/model/Steps.h"
#include "support/Memory.h"
#include "support/Policy.h"

namespace xteam::fuse {

bool ItemPlan::hasRecordOnStack() const {
  return Layout.Bytes > policy::MaxRegisterBytes;
}

void ItemPlan::setSplit(std::optional<RowSplit> Rows) {
  Split = Rows;
  if (Split && Split->Reduces)
    SplitBytes = Record::ofAllBut(*Split->Reduces, {}).Bytes;
}

static Item arrayOf(Type *Element, uint64_t Count) {
  // No larger item fits anywhere, and the plan refuses it as a record.
  return {Element, ConstantInt::get(Type::getInt32Ty(Element->getContext()),
                                    std::min<uint64_t>(Count, UINT32_MAX))};
}

static Item describe(const Histogram &H, const DataLayout &DL) {
  Item Array = arrayOf(H.Element, H.Bytes / DL.getTypeStoreSize(H.Element));
  Array.Operator = H.Operator;
  Array.Identity = H.Identity;
  Array.KeepsOldIf = H.KeepsOldIf;
  return Array;
}

static bool fitsRegisters(const Item &Array, const Histogram &H) {
  const bool HasVariableIndex = any_of(H.Updates, [](const auto &Entry) {
    const auto &[U, Copy] = Entry;
    return !constantOffset(U.Store->getPointerOperand(), Copy,
                           Copy->getDataLayout());
  });
  if (!HasVariableIndex)
    return H.Bytes <= policy::MaxRegisterBytes;
  return Array.constantCount() <= (Array.isExactSum()
                                       ? policy::MaxSelectedElements
                                       : policy::MaxSelectedElementsOfFastBins);
}

/// Gives bins as much shared memory as helps, if `Rivals` arrays, this one
/// included, are to get alike of what is left.
static void placeBins(Item &Array, ItemPlan &Plan, unsigned Rivals) {
  const uint64_t WordsLeft =
      (policy::MaxStaticSharedBytes - Plan.StaticSharedBytes) / abi::WordBytes;
  Array.Window = Array.isExactSum() ? policy::MaxSumWindow : 0;
  while (Array.Window > abi::ValueDigits && Array.sharedWords() > WordsLeft)
    --Array.Window;

  if (Array.sharedWords() <= WordsLeft) {
    while (Array.Copies < policy::MaxBinCopies &&
           2 * Array.sharedWords() * Rivals <= WordsLeft)
      Array.Copies *= 2;
    Array.Where = Storage::SharedBins;
    Plan.StaticSharedBytes += Array.sharedWords() * abi::WordBytes;
  } else if (!Array.isExactSum() && Plan.WantedSharedBytes == 0) {
    Array.Where = Storage::DynamicBins;
    Plan.WantedSharedBytes = Array.sharedWords() * abi::WordBytes;
  } else {
    Array.Where = Storage::GlobalBins;
    Array.Window = 0;
  }
}

/// Makes bins of each array that is too large for registers, if it can be.
static void chooseBins(const Reduction &Across, Mapping Map, ItemPlan &Plan) {
  const DataLayout &DL = Across.Call->getDataLayout();
  Plan.Histograms = findHistograms(Across, Map);
  // An upper bound on the arrays that may yet become bins.
  int Rivals = count_if(Across.items(), [](const AllocaInst *Variable) {
    return bytesOf(*Variable) > policy::MaxSelectedElements;
  });
  uint64_t GlobalBytes = 0;
  for (auto [Variable, H] : zip(Across.items(), Plan.Histograms)) {
    Item &Added = Plan.Items.emplace_back(
        H ? describe(*H, DL)
          : arrayOf(Type::getInt8Ty(Variable->getContext()),
                    bytesOf(*Variable)));
    if (!H || !isEnabled(Step::Bins) || fitsRegisters(Added, *H) ||
        GlobalBytes + Added.globalWords() * abi::WordBytes >
            policy::MaxGlobalBinBytes) {
      H.reset();
      continue;
    }
    placeBins(Added, Plan, std::max(Rivals--, 1));
    GlobalBytes +=
        alignTo(Added.globalWords() * abi::WordBytes, abi::ScratchAlignment);
    Plan.BinBytes += H->Bytes;
    append_range(Plan.BinnedCopies, H->Copies);
  }
}

/// The combiner's update of each field, if every item is a scalar in the record
/// and the combiner does nothing else.
static SmallVector<Update> findScalarUpdates(Function &Combiner,
                                             const Record &Layout) {
  const DataLayout &DL = Combiner.getDataLayout();
  SmallVector<Update> Updates;
  for (Instruction &I : instructions(Combiner)) {
    if (!I.mayHaveSideEffects())
      continue;
    const std::optional<Update> U = matchUpdate(I);
    if (!U || !U->source() || Updates.size() == Layout.Fields.size())
      return {};
    const auto &Field = Layout.Fields[Updates.size()];
    const auto IsField = [&](const LoadInst *Read, unsigned Side) {
      return constantOffset(Read->getPointerOperand(), Combiner.getArg(Side),
                            DL) == Field->Offset;
    };
    if (!Field || bytesOf(*Field->Variable) != DL.getTypeStoreSize(U->type()) ||
        !IsField(U->Old, 0) || !IsField(U->source(), 1))
      return {};
    Updates.push_back(*U);
  }
  if (Combiner.size() != 1 || Updates.size() != Layout.Fields.size())
    return {};
  return Updates;
}

static void planRecord(const Reduction &Across, ItemPlan &Plan) {
  Plan.Layout = Record::ofAllBut(Across, Plan.BinnedCopies);
  Plan.Combiner = createCombiner(Across, Plan.Layout);
  const auto Scalars = findScalarUpdates(*Plan.Combiner, Plan.Layout);
  for (auto [Scalar, U] : zip(Plan.Items, Scalars)) {
    Scalar = arrayOf(U.type(), 1);
    Scalar.Operator = U.Operator;
    Scalar.Identity = identityOf(U.Operator, U.type());
  }
  for (Item &Each : Plan.Items)
    if (!Each.isBins() && !Plan.hasRecordOnStack())
      Each.Where = Storage::Registers;

  Plan.CanFinishAtomically =
      isEnabled(Step::AtomicFinish) && !Scalars.empty() &&
      Scalars.size() <= policy::MaxAtomicItems &&
      all_of(Scalars, [](const Update &U) { return U.type()->isIntegerTy(); });
}

Expected<ItemPlan> planItems(Function &F, uint64_t SharedBytes, Mapping Map) {
  ItemPlan Plan;
  Plan.StaticSharedBytes = SharedBytes;
  const std::optional<Reduction> Across = findTeamsReduction(F);
  if (Across)
    chooseBins(*Across, Map, Plan);
  for (const Reduction &R : findReductions(F))
    if (const uint64_t Bytes = Record::ofAllBut(R, Plan.BinnedCopies).Bytes;
        Bytes > policy::MaxRecordBytes)
      return refuse("each thread would need " + Twine(Bytes) +
                    " bytes for its reduction items; arrays of any size work "
                    "if the loop only updates their elements with the "
                    "reduction's operator");
  if (Across)
    planRecord(*Across, Plan);
  return Plan;
}

} // namespace xteam::fuse
