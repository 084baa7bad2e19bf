// The affine accesses of a block get their addresses from its origin, with one
// addition for each row. No iteration writes what another reads, so an element
// that several read is loaded once, whatever is stored in between.

#include "fuse/loops/Blocks.h"

#include "fuse/loops/Vectors.h"
#include "support/Emit.h"

namespace xteam::fuse {
namespace {

class TopEmitter {
public:
  TopEmitter(IRBuilderBase &B, BodyCopier &Copier, const LoopBody &Body,
             const BlockPlan &Plan, BlockSize Size, ArrayRef<Value *> Origin,
             bool IsAligned)
      : B(B), Copier(Copier), Body(Body), Plan(Plan), Size(Size),
        Origin(Origin), IsAligned(IsAligned) {
    for (Instruction *I : Body.Early)
      if (isAffineLoad(I))
        for (const unsigned Copy : seq(Size.iterations()))
          Readers[elementAt(Plan, Size, I, Copy)].insert(Copy);
  }

  void emit() {
    // The loads up to the next store need none of the code between.
    for (ArrayRef<Instruction *> Rest = Body.Early.getArrayRef();
         !Rest.empty();) {
      const auto Part = Rest.take_until(IsaPred<StoreInst>);
      for (const bool Vectors : {true, false})
        for (Instruction *I : Part)
          if (isAffineLoad(I) && isVector(I) == Vectors)
            emitAccesses(I);
      for (Instruction *I : Part)
        if (!isAffineLoad(I) &&
            none_of(Plan.Dimensions,
                    [&](const Dimension &Each) { return Each.Index == I; }))
          Copier.moveUp(I);
      Rest = Rest.drop_front(Part.size());
      if (!Rest.empty())
        emitStores(Rest.consume_front());
    }
  }

private:
  bool isAffineLoad(Instruction *I) const {
    return isa<LoadInst>(I) && Plan.Accesses.of(I);
  }
  bool isVector(Instruction *I) const {
    return Size.Columns > 1 && is_contained(Plan.Vectors, I);
  }

  void emitStores(Instruction *Store) {
    if (Plan.Accesses.of(Store))
      emitAccesses(Store);
    else
      Copier.moveUp(Store);
    // One iteration may well write between two loads of its own.
    std::erase_if(Loaded, [&](const auto &Entry) {
      return Readers.at(Entry.first).size() == 1;
    });
  }

  /// Without the constant part of its offset.
  Value *startOfRow(const AffineAddress &Address, unsigned Row) {
    const Polynomial Offset = Plan.offsetAt(Address, 0, Row).unknownPart();
    Value *&Start = Rows[{Address.Object, Address.Strides, Offset, nullptr}];
    if (Start)
      return Start;
    const auto Emit = [&](const Polynomial &Sum) {
      return Plan.Accesses.emit(B, Sum, Copier);
    };
    if (Row != 0)
      return Start = B.CreatePtrAdd(
                 startOfRow(Address, Row - 1),
                 Emit(Address.Strides[Plan.OfRows].unknownPart()));
    Value *Distance = B.getInt64(0);
    for (auto [Index, Stride] : zip(Origin, Address.Strides))
      Distance = B.CreateAdd(
          B.CreateMul(B.CreateZExt(Index, B.getInt64Ty()), Emit(Stride)),
          Distance);
    return Start = B.CreatePtrAdd(
               B.CreatePtrAdd(Plan.Accesses.objectOf(Address, Copier),
                              Emit(Offset)),
               Distance);
  }

  Value *addressAt(Instruction *Access, unsigned Copy) {
    const AffineAddress &Address = *Plan.Accesses.of(Access);
    const unsigned Row = Copy / Size.Columns, Column = Copy % Size.Columns;
    const Polynomial Across =
        Address.Strides[Plan.ofColumns()].unknownPart() * Polynomial(Column);
    return offsetBy(B,
                    B.CreatePtrAdd(startOfRow(Address, Row),
                                   Plan.Accesses.emit(B, Across, Copier)),
                    Plan.offsetAt(Address, Column, Row).constantPart());
  }

  void emitAccesses(Instruction *Access) {
    const unsigned Length = isVector(Access) ? Size.Columns : 1;
    for (unsigned First = 0; First < Size.iterations(); First += Length) {
      const auto Copies = seq(First, First + Length);
      const auto Parts = map_to_vector(
          Copies, [&](unsigned Copy) { return Copier.copyOf(Access, Copy); });
      const auto Elements = map_to_vector<4>(Copies, [&](unsigned Copy) {
        return elementAt(Plan, Size, Access, Copy);
      });
      if (isa<LoadInst>(Access) && all_of(Elements, [&](const Element &Each) {
            return Loaded.contains(Each);
          })) {
        for (auto [Part, Each] : zip(Parts, Elements)) {
          Part->replaceAllUsesWith(Loaded.at(Each));
          Part->eraseFromParent();
        }
        continue;
      }
      if (isa<LoadInst>(Access))
        for (auto [Part, Each] : zip(Parts, Elements))
          Loaded[Each] = Part;
      Copier.goToTop();
      B.SetCurrentDebugLocation(Access->getDebugLoc());
      Value *Address = addressAt(Access, First);
      if (Length > 1) {
        joinAccesses(B, Parts, Address, IsAligned);
      } else {
        Parts.front()->setOperand(isa<StoreInst>(Access), Address);
        Parts.front()->moveBefore(B.GetInsertPoint());
      }
    }
  }

  IRBuilderBase &B;
  BodyCopier &Copier;
  const LoopBody &Body;
  const BlockPlan &Plan;
  BlockSize Size;
  ArrayRef<Value *> Origin;
  bool IsAligned;
  /// The copies that load each element.
  std::map<Element, SmallDenseSet<unsigned>> Readers;
  std::map<Element, WeakTrackingVH> Loaded;
  std::map<Element, Value *> Rows;
};

} // namespace

void emitTopOfBlock(IRBuilderBase &B, BodyCopier &Copier, const LoopBody &Body,
                    const BlockPlan &Plan, BlockSize Size,
                    ArrayRef<Value *> Origin, bool IsAligned) {
  TopEmitter(B, Copier, Body, Plan, Size, Origin, IsAligned).emit();
}

} // namespace xteam::fuse
