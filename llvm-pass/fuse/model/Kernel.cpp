#include "fuse/model/Kernel.h"

#include "llvm/Transforms/Utils/Cloning.h"

namespace xteam::fuse {

static constexpr unsigned NumAdded =
    abi::NumExtraArguments + abi::MaxCarriedWords;

static Function &copyWithExtraArguments(Function &Original) {
  LLVMContext &Context = Original.getContext();
  SmallVector<Type *> Types(
      map_range(kmpc::variablesOf(Original), std::mem_fn(&Argument::getType)));
  for (const unsigned Added : seq(NumAdded))
    Types.push_back(Added < abi::Flags
                        ? static_cast<Type *>(PointerType::getUnqual(Context))
                        : Type::getInt64Ty(Context));
  Function &Copy = *Function::Create(
      kmpc::withVariables(Original, Types), Original.getLinkage(),
      Original.getName() + ".copy", Original.getParent());

  ValueToValueMapTy Map;
  const auto Pair = [&](Argument &From, Argument &To) {
    To.setName(From.getName());
    Map[&From] = &To;
  };
  Pair(kmpc::launchEnvironmentOf(Original), kmpc::launchEnvironmentOf(Copy));
  for (auto [From, To] :
       zip(kmpc::variablesOf(Original), kmpc::variablesOf(Copy)))
    Pair(From, To);
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(&Copy, &Original, Map,
                    CloneFunctionChangeType::LocalChangesOnly, Returns);
  Copy.removeFnAttr(Attribute::OptimizeNone);
  Copy.removeFnAttr(Attribute::NoInline);
  Copy.setConvergent();
  return Copy;
}

Kernel::Kernel(Function &Original, kmpc::KernelEnvironment Environment)
    : Original(Original), Environment(Environment),
      F(copyWithExtraArguments(Original)) {
  argument(abi::ZeroedScratch)->setName("zeroed");
  argument(abi::TeamScratch)->setName("slots");
  argument(abi::Mailbox)->setName("mailbox");
  argument(abi::Flags)->setName("flags");
  for (const unsigned Index : seq(abi::MaxCarriedWords))
    carriedWord(Index)->setName("carried" + Twine(Index));
  for (auto Scratch : {abi::ZeroedScratch, abi::TeamScratch})
    argument(Scratch)->addAttr(Attribute::getWithAlignment(
        F.getContext(), Align(abi::ScratchAlignment)));
}

Kernel::~Kernel() { F.eraseFromParent(); }

MutableArrayRef<Argument> Kernel::variables() const {
  return kmpc::variablesOf(F).drop_back(NumAdded);
}

Argument *Kernel::argument(abi::ExtraArgument Which) const {
  return &kmpc::variablesOf(F).take_back(NumAdded)[Which];
}

Argument *Kernel::carriedWord(unsigned Index) const {
  return &kmpc::variablesOf(F).take_back(abi::MaxCarriedWords)[Index];
}

Value *Kernel::hasFlag(IRBuilderBase &B, uint64_t Flag) const {
  return B.CreateIsNotNull(B.CreateAnd(argument(abi::Flags), Flag));
}

Value *ZeroedScratch::take(IRBuilderBase &B, uint64_t Bytes) {
  const uint64_t Offset = Taken;
  Taken += alignTo(Bytes, abi::ScratchAlignment);
  return B.CreatePtrAdd(K.argument(abi::ZeroedScratch), B.getInt64(Offset));
}

} // namespace xteam::fuse
