// In a target region, the name of a static variable stands for its mapped copy.
// Clang forgets this when it folds an initialiser to a constant, as for the
// hidden reference of a range-for, and uses the variable's own symbol.

#include "workarounds/ast/Changes.h"
#include "workarounds/ast/Directives.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace xteam::ast;

namespace {

/// Visits a target region, and the lambdas that it names, in source order.
class Unfolder {
public:
  Unfolder(OMPExecutableDirective &Target, ASTContext &Context)
      : Target(Target), Context(Context) {}

  Refusals run() {
    visitConstruct(Target);
    return Refused;
  }

private:
  /// Whether the variable's symbol on the device, if it has one, is not what
  /// its name stands for. A constant that is not captured is on the device.
  bool isCopied(const VarDecl *Variable) const {
    return Variable && Variable->hasGlobalStorage() &&
           !regionOf(Target).getCapturedDecl()->Encloses(
               Variable->getDeclContext()) &&
           !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Variable) &&
           (!Variable->getType().isConstant(Context) ||
            findCapture(regionOf(Target), Variable->getCanonicalDecl()));
  }

  /// A reference to such a variable from before the region. An unmapped scalar
  /// does not count: it is firstprivate, and a new capture would share it.
  bool isOuterReference(const VarDecl &Variable) const {
    if (!Variable.hasLocalStorage() || !Variable.getType()->isReferenceType() ||
        (Variable.getType()->getPointeeType()->isScalarType() &&
         !isMapped(Target, &Variable)))
      return false;
    const APValue *Address = Variable.evaluateValue();
    return Address && Address->isLValue() &&
           isCopied(dyn_cast_or_null<VarDecl>(
               Address->getLValueBase().dyn_cast<const ValueDecl *>()));
  }

  /// The constant evaluator does not know `__builtin_astype`, which generates
  /// no code here.
  Expr *hideFromEvaluator(Expr *Name) const {
    const SourceLocation Place = Name->getExprLoc();
    Expr *Zero = IntegerLiteral::Create(Context, llvm::APInt(32, 0),
                                        Context.IntTy, Place);
    Expr *Unknown = new (Context)
        AsTypeExpr(Zero, Context.IntTy, VK_PRValue, OK_Ordinary, Place, Place);
    return BinaryOperator::Create(Context, Unknown, Name, BO_Comma,
                                  Name->getType(), VK_LValue, OK_Ordinary,
                                  Place, {});
  }

  /// Clang has not captured a variable whose value it meant to fold.
  void capture(VarDecl &Variable, size_t FromDepth, Expr *Source) {
    for (OMPExecutableDirective *Construct : drop_begin(Nest, FromDepth))
      for (CapturedStmt *Level : outlinedLevels(*Construct)) {
        if (!findCapture(*Level, &Variable))
          addCapture(*Construct, *Level, Variable, Source);
        Source = referInRegion(Variable);
      }
  }

  /// Clang neither captures a constexpr variable nor defines it for the device.
  void defineConstantOnDevice(VarDecl &Variable) const {
    VarDecl *Definition = Variable.getDefinition();
    if (Context.getLangOpts().OpenMPIsTargetDevice && Definition &&
        Definition->isConstexpr() && Definition->isFileVarDecl() &&
        Definition->getType().isConstantStorage(Context, true, true) &&
        !findCapture(regionOf(Target), &Variable) &&
        !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(Definition))
      Definition->addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(
          Context, OMPDeclareTargetDeclAttr::MT_To,
          OMPDeclareTargetDeclAttr::DT_Any, nullptr, /*Indirect=*/false,
          /*Level=*/0));
  }

  /// A static local gets its value when its function is compiled, which a host
  /// function is not for the device. Unless it is captured, it is zero there.
  bool lacksValueOnDevice(const VarDecl &Variable) const {
    return Context.getLangOpts().OpenMPIsTargetDevice &&
           Variable.isStaticLocal() &&
           !regionOf(Target).getCapturedDecl()->Encloses(
               Variable.getDeclContext()) &&
           (Lambda || !findCapture(regionOf(Target), &Variable)) &&
           Variable.getType().isConstantStorage(Context, true, true) &&
           Variable.hasInit() && Variable.evaluateValue();
  }

  DeclRefExpr *rename(DeclRefExpr &Name, NonOdrUseReason Folding) const {
    return DeclRefExpr::Create(Context, {}, {}, Name.getDecl(),
                               /*RefersToEnclosingVariableOrCapture=*/!Lambda,
                               Name.getLocation(), Name.getType(), VK_LValue,
                               nullptr, nullptr, Folding);
  }

  /// Returns whether the name stands for another address than clang would fold.
  bool keepVariable(Stmt *&Slot, DeclRefExpr &Name, VarDecl &Variable) {
    if (const auto Local = Unfolded.find(&Variable); Local != Unfolded.end()) {
      if (!Name.isNonOdrUse())
        return true;
      if (Local->second.Lambda != Lambda)
        Refused.push_back({&Name, "clang 22 would bind this to the host's "
                                  "variable; let the lambda use a pointer"});
      capture(Variable, Local->second.Depth, referInRegion(Variable));
      Slot = rename(Name, NOUR_None);
      return true;
    }
    if (Name.isNonOdrUse()) {
      if (Lambda || !isOuterReference(Variable))
        return false;
      capture(Variable, 0, &Name);
      Slot = rename(Name, NOUR_None);
      return true;
    }
    if (lacksValueOnDevice(Variable)) {
      // Clang makes a nameless constant for a use that needs only the value.
      Slot = rename(Name, NOUR_Constant);
      return true;
    }
    defineConstantOnDevice(Variable);
    return !Lambda && isCopied(&Variable);
  }

  void visitName(Stmt *&Slot, DeclRefExpr &Name, VarDecl &Variable) {
    if (Name.isNonOdrUse() == NOUR_Unevaluated)
      return;
    if (keepVariable(Slot, Name, Variable) && Initialised) {
      Slot = hideFromEvaluator(cast<Expr>(Slot));
      Unfolded.try_emplace(Initialised, Scope{Nest.size(), Lambda});
    }
    visitLambda(Name.getType()->getAsCXXRecordDecl());
  }

  void visitLambda(const CXXRecordDecl *Closure) {
    if (!Closure || !Closure->isLambda() || Closure->isGenericLambda() ||
        !Visited.insert(Closure).second)
      return;
    const llvm::SaveAndRestore Enter(Lambda, Closure);
    const llvm::SaveAndRestore<VarDecl *> Leave(Initialised, nullptr);
    Stmt *Body = Closure->getLambdaCallOperator()->getBody();
    visit(Body);
  }

  void visitVariable(VarDecl &Variable) {
    if (!Variable.hasLocalStorage() || !Variable.hasInit())
      return;
    // Clang folds no other initialisers, or only to numbers.
    const QualType Type = Variable.getType();
    const bool MayFold = Type->isReferenceType() || Type->isArrayType() ||
                         Type->isRecordType() ||
                         (Type->isPointerType() && Variable.isConstexpr());
    const llvm::SaveAndRestore Restore(Initialised,
                                       MayFold ? &Variable : nullptr);
    Stmt *Value = Variable.getInit();
    visit(Value);
    // This also discards the value that clang has worked out.
    if (Value != Variable.getInit() || Unfolded.contains(&Variable))
      Variable.setInit(cast<Expr>(Value));
  }

  void visitConstruct(OMPExecutableDirective &Construct) {
    if (!Construct.hasAssociatedStmt())
      return;
    Nest.push_back(&Construct);
    Stmt *Body = Construct.getRawStmt();
    visit(Body);
    for (Stmt *&Helper : helpersOf(Construct))
      visit(Helper);
    Nest.pop_back();
  }

  void visit(Stmt *&Slot) {
    if (!Slot)
      return;
    if (VarDecl *Variable = variableOf(Slot))
      return visitName(Slot, cast<DeclRefExpr>(*Slot), *Variable);
    if (auto *Construct = dyn_cast<OMPExecutableDirective>(Slot))
      return visitConstruct(*Construct);
    if (auto *Declarations = dyn_cast<DeclStmt>(Slot)) {
      for (Decl *Declared : Declarations->decls())
        if (auto *Variable = dyn_cast<VarDecl>(Declared))
          visitVariable(*Variable);
      return;
    }
    if (auto *Closure = dyn_cast<LambdaExpr>(Slot)) {
      for (Stmt *&Source : Closure->children())
        if (Source != Closure->getBody())
          visit(Source);
      return visitLambda(Closure->getLambdaClass());
    }
    for (Stmt *&Child : Slot->children())
      visit(Child);
  }

  struct Scope {
    /// The number of constructs around it.
    size_t Depth;
    const CXXRecordDecl *Lambda;
  };

  OMPExecutableDirective &Target;
  ASTContext &Context;
  SmallVector<OMPExecutableDirective *> Nest;
  /// The variables that are no longer constants.
  llvm::DenseMap<const VarDecl *, Scope> Unfolded;
  /// The variable whose initialiser is being visited, if clang may fold it.
  VarDecl *Initialised = nullptr;
  const CXXRecordDecl *Lambda = nullptr;
  llvm::DenseSet<const CXXRecordDecl *> Visited;
  Refusals Refused;
};

} // namespace

Refusals xteam::ast::keepAddressesVariable(OMPExecutableDirective &Target,
                                           ASTContext &Context) {
  return Unfolder(Target, Context).run();
}
