// Whole blocks cover the *core* of each plane of the nest, and single
// iterations the rest: the columns on both sides of it, and the rows below it.
// A thread takes a *strip* of blocks, one below the other, so that it finds the
// rows between them in the cache.
//
//   if (rows start alike) wide blocks, with aligned or with single accesses
//   else if (the nest is large) narrow blocks
//   for (the rest) body

#include "fuse/loops/Blocks.h"

#include "support/Emit.h"
#include "support/Policy.h"

namespace xteam::fuse {
namespace {

class BlockEmitter {
public:
  BlockEmitter(IRBuilderBase &B, const LoopNest &Nest,
               ArrayRef<Value *> Extents, const LoopBody &Body,
               const BlockPlan &Plan, const Portion &Mine)
      : B(B), Nest(Nest), Extents(Extents), Body(Body), Plan(Plan),
        Copier(B, Nest, Body), Columns(Extents[Plan.ofColumns()]),
        Rows(Extents[Plan.OfRows]), Step(narrow(Mine.Step)),
        Cursor(slot(narrow(B.CreateLoad(Mine.Step->getType(), Mine.Cursor)))),
        CoreStart(slot(number(0))), CoreColumns(slot(number(0))),
        CoreRows(slot(number(0))) {}

  /// Leaves the builder where all is done.
  void emit() {
    enterIf(B, Plan.Accesses.emitHolds(B, Extents, Copier));
    const auto EmitNarrow = [&] {
      if (Plan.Narrow.Rows == 1)
        return;
      Instruction *After = enterIf(B, fillsThreads(Plan.Narrow));
      emitCore(Plan.Narrow, number(0), number(0), /*IsAligned=*/false);
      B.SetInsertPoint(After);
    };
    if (!Plan.Wide) {
      EmitNarrow();
    } else {
      const WideStart Start = findWideStart();
      const auto EmitWide = [&](bool IsAligned) {
        emitCore(*Plan.Wide, Start.Column, Start.IdleThreads, IsAligned);
      };
      emitIfElse(
          B, B.CreateAnd(fillsThreads(*Plan.Wide), Start.AreRowsAlike),
          [&] {
            emitIfElse(
                B, Start.AreArraysAligned, [&] { EmitWide(true); },
                [&] { EmitWide(false); });
          },
          EmitNarrow);
    }
    emitRest();
  }

private:
  struct WideStart {
    Value *Column;
    /// Before each row's first block, so that waves start where sectors do.
    Value *IdleThreads;
    /// This does not depend on where the arrays lie, so it may decide the order
    /// in which values combine.
    Value *AreRowsAlike;
    Value *AreArraysAligned;
  };

  Value *number(uint32_t N) { return B.getInt32(N); }
  Value *narrow(Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); }
  Value *read(Value *Slot) { return B.CreateLoad(B.getInt32Ty(), Slot); }
  Value *slot(Value *Initial) {
    Value *Slot =
        createStackSlot(*Nest.Begin->getFunction(), Initial->getType());
    B.CreateStore(Initial, Slot);
    return Slot;
  }

  /// Returns the remainder, and leaves the quotient in `Whole`.
  Value *takeDigit(Value *&Whole, Value *Base) {
    Value *Before = std::exchange(Whole, B.CreateUDiv(Whole, Base));
    return B.CreateSub(Before, B.CreateMul(Whole, Base));
  }

  /// Whether blocks of this size leave at most half of the threads idle.
  Value *fillsThreads(BlockSize Size) {
    Value *Enough =
        B.CreateMul(B.CreateZExt(Step, B.getInt64Ty()),
                    B.getInt64(std::max(Size.iterations() / 2, 2U)));
    return B.CreateAnd(B.CreateICmpUGE(Nest.tripCount(), Enough),
                       B.CreateICmpUGE(Rows, number(Size.Rows)));
  }

  WideStart findWideStart() {
    const unsigned Width = Plan.Wide->Columns;
    const auto Low = [&](const Polynomial &Sum) {
      return narrow(Plan.Accesses.emit(B, Sum, Copier));
    };
    WideStart Start{};
    Value *Offsets = number(0), *Pointers = number(0);
    for (Instruction *Vector : Plan.Vectors) {
      const AffineAddress &Address = *Plan.Accesses.of(Vector);
      const unsigned Bytes = Address.Strides[Plan.ofColumns()].constantPart();
      Value *Offset = Low(Address.Base);
      if (!Start.Column) {
        Value *Index = B.CreateLShr(Offset, Log2_32(Bytes));
        Start.Column = B.CreateAnd(B.CreateNeg(Index), Width - 1);
        Start.IdleThreads = B.CreateAnd(
            B.CreateLShr(B.CreateAdd(Index, Start.Column), Log2_32(Width)), 1);
      }
      Offset = B.CreateAdd(Offset, B.CreateMul(Start.Column, number(Bytes)));
      for (const unsigned Other : drop_begin(Plan.Order))
        Offset = B.CreateOr(Offset, Low(Address.Strides[Other]));
      Offsets = B.CreateOr(Offsets, B.CreateAnd(Offset, Width * Bytes - 1));
      Value *Array = B.CreatePtrToInt(Plan.Accesses.objectOf(Address, Copier),
                                      B.getInt32Ty());
      Pointers = B.CreateOr(Pointers, B.CreateAnd(Array, Width * Bytes - 1));
    }
    Start.AreRowsAlike = B.CreateAnd(
        B.CreateIsNull(Offsets),
        B.CreateICmpUGE(Columns, number(policy::MinBlocksPerRow * Width)));
    Start.AreArraysAligned = B.CreateIsNull(Pointers);
    return Start;
  }

  /// Moves the cursor on from `Unit`.
  void advance(Value *Unit) {
    B.CreateStore(B.CreateNUWAdd(Unit, Step), Cursor);
  }

  Value *divideUp(Value *Number, Value *By) {
    return B.CreateUDiv(B.CreateAdd(Number, B.CreateSub(By, number(1))), By);
  }

  /// The rows of one strip. A stencil has as few strips as the threads allow.
  Value *chooseStripRows(BlockSize Size, Value *BlocksDown,
                         Value *StripsAcross) {
    if (!Body.ReadsNeighbours)
      return number(Size.Rows);
    Value *StripsDown = B.CreateBinaryIntrinsic(
        Intrinsic::umax, B.CreateUDiv(Step, StripsAcross), number(1));
    Value *Blocks = B.CreateBinaryIntrinsic(Intrinsic::umin,
                                            divideUp(BlocksDown, StripsDown),
                                            number(abi::MaxBlocksPerStrip));
    return B.CreateMul(Blocks, number(Size.Rows));
  }

  void emitCore(BlockSize Size, Value *FirstColumn, Value *IdleThreads,
                bool IsAligned) {
    Value *Across =
        B.CreateUDiv(B.CreateSub(Columns, FirstColumn), number(Size.Columns));
    Value *Down = B.CreateUDiv(Rows, number(Size.Rows));
    Value *Height = B.CreateMul(Down, number(Size.Rows));
    B.CreateStore(FirstColumn, CoreStart);
    B.CreateStore(B.CreateMul(Across, number(Size.Columns)), CoreColumns);
    B.CreateStore(Height, CoreRows);

    SmallVector<Value *> Counts(Extents);
    if (Size.Columns > 1)
      Counts[Plan.ofColumns()] = B.CreateAnd(
          B.CreateAdd(B.CreateAdd(Across, IdleThreads), number(1)), ~1U);
    Value *StripsAcross = number(1);
    for (auto [Each, Count] : enumerate(Counts))
      if (Each != Plan.OfRows)
        StripsAcross = B.CreateMul(Count, StripsAcross);
    Value *StripRows = chooseStripRows(Size, Down, StripsAcross);
    Counts[Plan.OfRows] = divideUp(Height, StripRows);
    Value *Strips = B.CreateMul(StripsAcross, Counts[Plan.OfRows]);

    Value *Strip = nullptr;
    forbidReordering(*emitWhile(
        B, [&] { return B.CreateICmpULT(Strip = read(Cursor), Strips); },
        [&] {
          advance(Strip);
          SmallVector<Value *> Origin(Counts.size());
          for (const unsigned Each : Plan.Order)
            Origin[Each] = Each == Plan.Order.back()
                               ? Strip
                               : takeDigit(Strip, Counts[Each]);
          Value *&Column = Origin[Plan.ofColumns()],
                *&Row = Origin[Plan.OfRows];
          Column = B.CreateSub(Column, IdleThreads);
          if (Size.Columns > 1)
            enterIf(B, B.CreateICmpULT(Column, Across));
          Column = B.CreateAdd(B.CreateMul(Column, number(Size.Columns)),
                               FirstColumn);
          Row = B.CreateMul(Row, StripRows);
          Value *End = B.CreateAdd(Row, StripRows);
          emitStrip(Size, Origin,
                    isa<Constant>(StripRows)
                        ? End
                        : B.CreateBinaryIntrinsic(Intrinsic::umin, End, Height),
                    IsAligned);
        }));
    B.CreateStore(B.CreateSub(read(Cursor), Strips), Cursor);
  }

  /// Runs the blocks from `Origin` down to the row before `End`.
  void emitStrip(BlockSize Size, MutableArrayRef<Value *> Origin, Value *End,
                 bool IsAligned) {
    Value *&Row = Origin[Plan.OfRows];
    Value *Next = slot(Row);
    Copier.beginLoop([&] { return B.CreateICmpNE(Row = read(Next), End); });
    B.CreateStore(B.CreateAdd(Row, number(Size.Rows)), Next);
    for (const unsigned Copy : seq(Size.iterations())) {
      SmallVector<Value *> Indices(Origin.begin(), Origin.end());
      Indices[Plan.ofColumns()] =
          B.CreateAdd(Origin[Plan.ofColumns()], number(Copy % Size.Columns));
      Indices[Plan.OfRows] = B.CreateAdd(Row, number(Copy / Size.Columns));
      appendCopy(Indices);
    }
    emitTopOfBlock(B, Copier, Body, Plan, Size, Origin, IsAligned);
    Copier.endLoop();
  }

  void emitRest() {
    Value *Start = read(CoreStart), *Width = read(CoreColumns),
          *Height = read(CoreRows);
    Value *Beside = B.CreateSub(Columns, Width),
          *AllBeside = B.CreateMul(Beside, Height);
    Value *PerPlane =
        B.CreateAdd(AllBeside, B.CreateMul(B.CreateSub(Rows, Height), Columns));
    const auto OfPlanes =
        to_vector(make_filter_range(drop_begin(Plan.Order), [&](unsigned Each) {
          return Each != Plan.OfRows;
        }));
    Value *Count = PerPlane;
    for (const unsigned Each : OfPlanes)
      Count = B.CreateMul(Count, Extents[Each]);

    Value *Plane = nullptr;
    Copier.beginLoop(
        [&] { return B.CreateICmpULT(Plane = read(Cursor), Count); });
    advance(Plane);
    Value *Place = OfPlanes.empty() ? Plane : takeDigit(Plane, PerPlane);
    SmallVector<Value *> Indices(Extents.size());
    for (const unsigned Each : OfPlanes)
      Indices[Each] =
          Each == OfPlanes.back() ? Plane : takeDigit(Plane, Extents[Each]);
    Value *IsBeside = B.CreateICmpULT(Place, AllBeside);
    Value *Row = B.CreateSelect(IsBeside, Place, B.CreateSub(Place, AllBeside));
    Value *Column = takeDigit(Row, B.CreateSelect(IsBeside, Beside, Columns));
    Indices[Plan.OfRows] =
        B.CreateSelect(IsBeside, Row, B.CreateAdd(Row, Height));
    Indices[Plan.ofColumns()] =
        B.CreateSelect(B.CreateAnd(IsBeside, B.CreateICmpUGE(Column, Start)),
                       B.CreateAdd(Column, Width), Column);
    appendCopy(Indices);
    Copier.endLoop();
  }

  void appendCopy(ArrayRef<Value *> Indices) {
    BodyCopier::Replacements With;
    Value *Flat = B.getInt64(0);
    for (auto [Each, Index, Extent] : zip(Plan.Dimensions, Indices, Extents)) {
      Flat =
          B.CreateAdd(B.CreateMul(Flat, B.CreateZExt(Extent, B.getInt64Ty())),
                      B.CreateZExt(Index, B.getInt64Ty()));
      if (Each.Index)
        With.emplace_back(Each.Index, Index);
    }
    With.emplace_back(Nest.Next, Flat);
    Copier.appendCopy(With);
  }

  IRBuilderBase &B;
  const LoopNest &Nest;
  ArrayRef<Value *> Extents;
  const LoopBody &Body;
  const BlockPlan &Plan;
  BodyCopier Copier;
  Value *Columns, *Rows, *Step;
  /// Stack slots.
  Value *Cursor, *CoreStart, *CoreColumns, *CoreRows;
};

} // namespace

void emitBlocks(IRBuilderBase &B, const LoopNest &Nest, const LoopBody &Body,
                const Portion &Mine, Value *Allowed, const BlockPlan &Plan) {
  // Blocks count in 32 bits, and the program may divide its index as signed.
  Value *Trips = Nest.tripCount();
  Instruction *After =
      enterIf(B, B.CreateAnd({Allowed, B.CreateICmpUGE(Trips, B.getInt64(2)),
                              B.CreateICmpULE(Trips, B.getInt64(INT32_MAX))}));

  // A loop that divides its own index may end in the middle of a row.
  SmallVector<Value *> Extents;
  Value *Product = B.getInt64(1);
  for (const Dimension &Each : Plan.Dimensions) {
    Extents.push_back(Each.emitExtent(B));
    Product =
        B.CreateMul(Product, B.CreateZExt(Extents.back(), B.getInt64Ty()));
  }
  Value *Suits = B.CreateICmpEQ(Product, Trips);
  // In its own order, a long and thin nest has more loads in flight with tiles.
  if (!Plan.isInterchanged()) {
    Value *IsThick = B.CreateAnd(
        B.CreateICmpUGE(Extents[Plan.ofColumns()],
                        B.getInt32(policy::MinBlockColumns)),
        B.CreateICmpUGE(Extents[Plan.OfRows], B.getInt32(Plan.Narrow.Rows)));
    Suits = B.CreateAnd(
        Suits,
        B.CreateOr(IsThick, B.CreateICmpULE(
                                Trips, B.CreateShl(B.CreateZExt(Mine.Step,
                                                                B.getInt64Ty()),
                                                   1))));
  }
  enterIf(B, Suits);
  BlockEmitter(B, Nest, Extents, Body, Plan, Mine).emit();
  B.CreateStore(Mine.End, Mine.Cursor);
  B.SetInsertPoint(After);
}

} // namespace xteam::fuse
