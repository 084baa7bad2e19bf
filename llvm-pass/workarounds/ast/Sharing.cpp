#include "workarounds/ast/Sharing.h"
#include "workarounds/ast/Directives.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace xteam::ast;

/// How far the order that a statement makes among threads reaches.
enum class Order { None, OwnWrites, AllWrites };

using Declarations = llvm::SmallPtrSetImpl<const Decl *>;

void xteam::ast::findWrites(const Stmt &S, Declarations &Written) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S))
    if (isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()) &&
        (Cast->getCastKind() == CK_LValueToRValue ||
         Cast->getType().isConstQualified()))
      return;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&S);
      Reference && !Reference->getType().isConstQualified())
    Written.insert(Reference->getDecl()->getCanonicalDecl());
  for (const Stmt *Part : partsOf(S))
    findWrites(*Part, Written);
}

namespace {

struct OrderFinder {
  /// A loop cannot hold a barrier of its threads.
  bool IsLoop;
  llvm::DenseMap<const FunctionDecl *, Order> Known{};

  Order ofCall(const FunctionDecl *Callee) {
    const Order Unknown = IsLoop ? Order::OwnWrites : Order::AllWrites;
    if (!Callee)
      return Unknown;
    const StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
    if (Name.starts_with("omp_"))
      return Name.ends_with("_lock") ? Order::AllWrites : Order::None;
    if (Name.starts_with("__sync_") || Name.contains("atomic_"))
      return Name.contains("fence") ? Order::AllWrites : Order::OwnWrites;
    if (Callee->getBuiltinID() || Name.starts_with("__nv_") ||
        Name.starts_with("__ocml_"))
      return Order::None;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
        !Callee->hasBody() || (Method && Method->isVirtual()))
      return Unknown;
    if (Known.try_emplace(Callee, Order::None).second) {
      llvm::SmallPtrSet<const Decl *, 8> Unused;
      const Order Found = search(*Callee->getBody(), Unused);
      Known[Callee] = Found;
    }
    return Known[Callee];
  }

  Order of(const Stmt &S) {
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      return ofCall(Call->getDirectCallee());
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
      return ofCall(Construction->getConstructor());
    if (isa<AtomicExpr>(S))
      return Order::OwnWrites;
    const auto *Directive = dyn_cast<OMPExecutableDirective>(&S);
    if (!Directive || isa<OMPSimdDirective>(S))
      return Order::None;
    if (isa<OMPAtomicDirective>(S))
      return Directive->hasClausesOfKind<OMPSeqCstClause>() ||
                     Directive->hasClausesOfKind<OMPAcqRelClause>() ||
                     Directive->hasClausesOfKind<OMPReleaseClause>()
                 ? Order::AllWrites
                 : Order::OwnWrites;
    if (!IsLoop || isa<OMPFlushDirective>(S))
      return Order::AllWrites;
    return isa<OMPCriticalDirective, OMPOrderedDirective>(S) ? Order::OwnWrites
                                                             : Order::None;
  }

  /// Returns the widest order in `S`, and notes what is written under any.
  Order search(const Stmt &S, Declarations &Written) {
    Order Widest = of(S);
    // What an atomic construct captures, it writes in the ordinary way.
    if (const auto *Atomic = dyn_cast<OMPAtomicDirective>(&S);
        Atomic && Atomic->getX())
      findWrites(*Atomic->getX(), Written);
    else if (Widest != Order::None)
      findWrites(S, Written);
    for (const Stmt *Part : partsOf(S))
      Widest = std::max(Widest, search(*Part, Written));
    return Widest;
  }
};

} // namespace

SmallVector<const OMPExecutableDirective *>
xteam::ast::findNest(const OMPExecutableDirective &Target) {
  SmallVector<const OMPExecutableDirective *> Nest = {&Target};
  for (;;) {
    const auto *Inner = dyn_cast<OMPExecutableDirective>(
        Nest.back()->getRawStmt()->IgnoreContainers());
    if (!Inner || !(isa<OMPTeamsDirective, OMPParallelDirective>(Inner) ||
                    isa<OMPLoopDirective>(Inner)))
      return Nest;
    Nest.push_back(Inner);
  }
}

llvm::SmallPtrSet<const Decl *, 8>
xteam::ast::findOrderedWrites(ArrayRef<const OMPExecutableDirective *> Nest) {
  const Stmt &Body = *Nest.back()->getRawStmt();
  llvm::SmallPtrSet<const Decl *, 8> Written;
  OrderFinder Finder{isa<OMPLoopDirective>(Nest.back())};
  if (Finder.search(Body, Written) == Order::AllWrites)
    findWrites(Body, Written);
  return Written;
}
