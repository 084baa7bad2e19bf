// For a nest of rows and columns, with the columns side by side in memory:
//
//   for (; cursor < rows / Height * columns; cursor += step)
//     a tile of Height rows, at cursor / columns and cursor % columns
//   the same with one row, over the rows that are left

#include "fuse/loops/Blocks.h"

#include "fuse/loops/Copies.h"
#include "fuse/loops/Neighbours.h"
#include "support/Emit.h"
#include "support/Policy.h"

namespace xteam::fuse {
namespace {

class BlockEmitter {
public:
  BlockEmitter(IRBuilderBase &B, const LoopNest &Nest,
               ArrayRef<Dimension> Dimensions, ArrayRef<Value *> Extents,
               const LoopBody &Body, const BlockShape &Shape,
               const Portion &Mine)
      : B(B), Nest(Nest), Dimensions(Dimensions), Extents(Extents), Body(Body),
        Shape(Shape), Copier(B, Nest, Body),
        Cursor(createStackSlot(*Nest.Begin->getFunction(), B.getInt32Ty())),
        Step(B.CreateTrunc(Mine.Step, B.getInt32Ty())) {
    B.CreateStore(B.CreateTrunc(B.CreateLoad(Mine.Step->getType(), Mine.Cursor),
                                B.getInt32Ty()),
                  Cursor);
  }

  /// Whether no counter of the program overflows as a signed number. Its copies
  /// may then say so, which shows that neighbours have the same address.
  Value *emitCountersFit() {
    Value *Fit = B.getTrue();
    for (auto [Each, Extent] : zip(Dimensions, Extents))
      for (auto [Sum, Start] : findCounters(Each)) {
        Value *Last =
            B.CreateAdd(B.CreateSExt(Copier.invariant(Start), B.getInt64Ty()),
                        B.CreateZExt(Extent, B.getInt64Ty()));
        Fit = B.CreateAnd(
            Fit, B.CreateICmpSLE(B.CreateFreeze(Last), B.getInt64(INT32_MAX)));
        Counters.push_back(Sum);
      }
    return Fit;
  }

  void emitLoops() {
    Value *Rows = Extents[Shape.Order[1]];
    Value *Height = B.getInt32(Shape.Height);
    Value *Whole = B.CreateUDiv(Rows, Height);
    emitLoop(B.getInt32(0), Whole, Shape.Height);
    if (Shape.Height > 1)
      emitLoop(B.CreateMul(Whole, Height), B.CreateURem(Rows, Height), 1);
  }

private:
  /// The early sums of a loop's index and an invariant start, in 32 bits.
  SmallVector<std::pair<Instruction *, Value *>>
  findCounters(const Dimension &Of) const {
    SmallVector<std::pair<Instruction *, Value *>> Found;
    for (Instruction *I : Body.Early)
      if (Value *Start = nullptr;
          Of.Index && I->getType()->isIntegerTy(32) &&
          match(I,
                m_c_Add(m_TruncOrSelf(m_Specific(Of.Index)), m_Value(Start))) &&
          !Body.varies(Start))
        Found.emplace_back(I, Start);
    return Found;
  }

  /// Runs `Count` blocks of rows from `FirstRow` on, in all planes.
  void emitLoop(Value *FirstRow, Value *Count, unsigned Height) {
    const unsigned OfRows = Shape.Order[1];
    SmallVector<Value *> Sizes(Extents);
    Sizes[OfRows] = Count;
    Value *Blocks = B.getInt32(1);
    for (Value *Size : Sizes)
      Blocks = B.CreateNUWMul(Blocks, Size);

    Value *Block = nullptr;
    Copier.beginLoop([&] {
      return B.CreateICmpULT(Block = B.CreateLoad(B.getInt32Ty(), Cursor),
                             Blocks);
    });
    B.CreateStore(B.CreateNUWAdd(Block, Step), Cursor);
    SmallVector<Value *> Indices(Sizes.size());
    for (const unsigned Each : drop_end(Shape.Order)) {
      Value *Rest = B.CreateUDiv(Block, Sizes[Each]);
      Indices[Each] = B.CreateSub(Block, B.CreateMul(Rest, Sizes[Each]));
      Block = Rest;
    }
    Indices[Shape.Order.back()] = Block;

    Value *Top = B.CreateNUWAdd(
        B.CreateNUWMul(Indices[OfRows], B.getInt32(Height)), FirstRow);
    for (const unsigned Row : seq(Height)) {
      Indices[OfRows] = B.CreateAdd(Top, B.getInt32(Row), "", /*HasNUW=*/true,
                                    /*HasNSW=*/true);
      appendCopy(Indices);
    }
    SmallVector<std::pair<LoadInst *, size_t>> Loads;
    for (Instruction *I : Body.Early) {
      // The copies have these from the start.
      if (any_of(Dimensions,
                 [&](const Dimension &Each) { return Each.Index == I; }))
        continue;
      Copier.moveUp(I);
      if (isa<LoadInst>(I) && !Body.Guards.contains(I))
        for (const size_t Row : seq(Height))
          Loads.emplace_back(cast<LoadInst>(Copier.copyOf(I, Row)), Row);
    }
    mergeNeighbours(Loads);
    Copier.endLoop();
    B.CreateStore(B.CreateSub(B.CreateLoad(B.getInt32Ty(), Cursor), Blocks),
                  Cursor);
  }

  void appendCopy(ArrayRef<Value *> Indices) {
    BodyCopier::Replacements With;
    Value *Flat = B.getInt32(0);
    for (auto [Each, Index, Extent] : zip(Dimensions, Indices, Extents)) {
      Flat = B.CreateAdd(B.CreateMul(Flat, Extent), Index);
      if (Each.Index)
        With.emplace_back(Each.Index, Index);
    }
    With.emplace_back(Nest.Next, Flat);
    Copier.appendCopy(With);
    for (Instruction *Sum : Counters)
      Copier.copyOf(Sum, Copier.numCopies() - 1)->setHasNoSignedWrap();
    for (auto [Old, New] : With)
      if (auto *Cast = dyn_cast<ZExtInst>(
              Copier.copyOf(cast<Instruction>(Old), Copier.numCopies() - 1)))
        Cast->setNonNeg();
  }

  IRBuilderBase &B;
  const LoopNest &Nest;
  ArrayRef<Dimension> Dimensions;
  ArrayRef<Value *> Extents;
  const LoopBody &Body;
  const BlockShape &Shape;
  BodyCopier Copier;
  Value *Cursor, *Step;
  SmallVector<Instruction *> Counters;
};

} // namespace

void emitBlocks(IRBuilderBase &B, const LoopNest &Nest,
                ArrayRef<Dimension> Dimensions, const LoopBody &Body,
                const Portion &Mine, Value *Allowed, const BlockShape &Shape) {
  // Blocks must not leave many threads idle, unless they alone coalesce.
  Value *Trips = Nest.tripCount();
  Value *Enough = B.getInt64(policy::MinInterchangedTrips);
  if (!Shape.isInterchanged())
    Enough = B.CreateMul(B.CreateZExt(Mine.Step, B.getInt64Ty()),
                         B.getInt64(std::max(Shape.Height / 2, 2U)));
  Value *IsLarge = B.CreateAnd(B.CreateICmpUGE(Trips, Enough),
                               B.CreateICmpULE(Trips, B.getInt64(INT32_MAX)));
  Instruction *After = enterIf(B, B.CreateAnd(Allowed, IsLarge));

  // A loop that divides its own index may end in the middle of a row.
  SmallVector<Value *> Extents;
  Value *Product = B.getInt64(1);
  for (const Dimension &Each : Dimensions) {
    Extents.push_back(Each.emitExtent(B));
    Product =
        B.CreateMul(Product, B.CreateZExt(Extents.back(), B.getInt64Ty()));
  }
  Value *Suits = B.CreateICmpEQ(Product, Trips);
  if (!Shape.isInterchanged())
    Suits = B.CreateAnd(
        {Suits,
         B.CreateICmpUGE(Extents[Shape.Order[0]],
                         B.getInt32(policy::MinBlockColumns)),
         B.CreateICmpUGE(Extents[Shape.Order[1]], B.getInt32(Shape.Height))});
  enterIf(B, Suits);

  BlockEmitter Emitter(B, Nest, Dimensions, Extents, Body, Shape, Mine);
  enterIf(B, Emitter.emitCountersFit());
  Emitter.emitLoops();
  B.CreateStore(Mine.End, Mine.Cursor);
  B.SetInsertPoint(After);
}

} // namespace xteam::fuse
