#include "workarounds/clang/Sharing.h"

#include "kmpc/Kernel.h"
#include "support/Emit.h"
#include "support/OwnCalls.h"
#include "support/Policy.h"

namespace xteam::workarounds {

static AllocaInst &localAt(const Use &Address) {
  return *cast<AllocaInst>(getUnderlyingObject(Address));
}

uint64_t bytesAt(const Use &Address) {
  const AllocaInst &Local = localAt(Address);
  return Local.getAllocationSize(Local.getDataLayout())
      .value_or(TypeSize::getFixed(policy::MaxSharedBytesOfFunction + 1));
}

static void share(Use &Address, CallInst &Call) {
  AllocaInst &Local = localAt(Address);
  IRBuilder<> B(cast<Instruction>(Address.getUser()));
  Value *Bytes = B.getInt64(bytesAt(Address));
  Value *Shared = B.CreateAddrSpaceCast(
      createSharedVariable(*Local.getModule(),
                           ArrayType::get(B.getInt8Ty(), bytesAt(Address)),
                           Local.getAlign(), "xteam_team_variable"),
      B.getPtrTy());
  Value *Own = B.CreateAddrSpaceCast(&Local, B.getPtrTy());
  // The address of an array section lies before its private copy.
  Address.set(
      B.CreatePtrAdd(Shared, B.CreatePtrDiff(B.getInt8Ty(), Address, Own)));

  callRuntime(B, Runtime::CopyOnFirstThread, {Shared, Own, Bytes});
  B.SetInsertPoint(Call.getNextNode());
  callRuntime(B, Runtime::CopyOnFirstThread, {Own, Shared, Bytes});
}

void shareDuring(CallInst &Call, ArrayRef<Use *> Addresses) {
  uint64_t Total = 0;
  for (const Use *Address : Addresses)
    Total += bytesAt(*Address);
  if (Total > policy::MaxSharedBytesOfFunction)
    return kmpc::makeSerial(*Call.getFunction());
  for (Use *Address : Addresses)
    if (bytesAt(*Address) != 0)
      share(*Address, Call);
}

} // namespace xteam::workarounds
