//! The judge of Rust: syn's tree of each file whose path is on a line of standard input, as a line of JSON.
//!
//! A label is the node's kind and its own tokens, with `_` for each child, as in `Binary _ + _`. The statements of a
//! block have no `_`. The rules of rustc's parser that syn leaves out are checked here.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use std::fmt::Write;
use std::io::BufRead;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat, ReturnType, Stmt, Type};

type Errors = Vec<(usize, String)>;

struct Node {
    kind: &'static str,
    role: &'static str,
    range: Range<usize>,
    /// The range with the grouping parentheses around the node.
    outer: Range<usize>,
    children: Vec<Node>,
}

struct Word {
    offset: usize,
    text: String,
    /// Whether this is punctuation that touches the next punctuation, as the first half of `==` does.
    joint: bool,
}

/// The bytes that `syntax` covers. Parentheses that syn's printer adds have no place in the file, and are passed over.
fn range_of(syntax: &dyn ToTokens) -> Range<usize> {
    fn cover(tokens: TokenStream, range: &mut Range<usize>) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        for tree in trees.first().into_iter().chain(trees.iter().rev().take(2)) {
            let own = tree.span().byte_range();
            match tree {
                _ if !own.is_empty() => *range = range.start.min(own.start)..range.end.max(own.end),
                TokenTree::Group(group) => cover(group.stream(), range),
                _ => {}
            }
        }
    }
    let mut range = Range { start: usize::MAX, end: 0 };
    cover(syntax.to_token_stream(), &mut range);
    range
}

/// Whether the bound is like `Fn() -> dyn A`, so that a `+` after it could belong to the result.
fn returns_bounds(bound: &syn::TypeParamBound) -> bool {
    fn ends_in_bounds(ty: &Type) -> bool {
        match ty {
            Type::TraitObject(_) | Type::ImplTrait(_) => true,
            Type::Reference(reference) => ends_in_bounds(&reference.elem),
            Type::Ptr(pointer) => ends_in_bounds(&pointer.elem),
            Type::BareFn(function) => matches!(&function.output, ReturnType::Type(_, result) if ends_in_bounds(result)),
            _ => false,
        }
    }
    match bound {
        syn::TypeParamBound::Trait(syn::TraitBound { paren_token: None, path, .. }) => {
            match path.segments.last().map(|s| &s.arguments) {
                Some(syn::PathArguments::Parenthesized(call)) => {
                    matches!(&call.output, ReturnType::Type(_, result) if ends_in_bounds(result))
                }
                _ => false,
            }
        }
        _ => false,
    }
}

fn is_assignment(binary: &syn::ExprBinary) -> bool {
    let sign = binary.op.to_token_stream().to_string();
    sign.ends_with('=') && !["==", "!=", "<=", ">="].contains(&sign.as_str())
}

fn ends_in_range(expr: &Expr) -> bool {
    match expr {
        Expr::Range(_) => true,
        Expr::Assign(syn::ExprAssign { right, .. }) | Expr::Binary(syn::ExprBinary { right, .. }) => {
            ends_in_range(right)
        }
        Expr::Break(syn::ExprBreak { expr: Some(last), .. })
        | Expr::Return(syn::ExprReturn { expr: Some(last), .. }) => ends_in_range(last),
        Expr::Closure(closure) => ends_in_range(&closure.body),
        Expr::Unary(syn::ExprUnary { expr: last, .. }) | Expr::Reference(syn::ExprReference { expr: last, .. }) => {
            ends_in_range(last)
        }
        _ => false,
    }
}

/// Whether a following `= x` could be parsed as part of the expression's last operand, as in `return a = x`.
fn is_open(expr: &Expr) -> bool {
    match expr {
        Expr::Assign(_) | Expr::Break(_) | Expr::Return(_) | Expr::Closure(_) => true,
        Expr::Binary(binary) => is_assignment(binary) || is_open(&binary.right),
        Expr::Unary(unary) => is_open(&unary.expr),
        Expr::Reference(reference) => is_open(&reference.expr),
        _ => false,
    }
}

/// Clears the roles in a macro's arguments. They may parse as expressions, but only the macro knows what they are.
fn clear_roles(node: &mut Node) {
    node.role = "";
    node.children.iter_mut().for_each(clear_roles);
}

#[derive(Default)]
struct Builder {
    siblings: Vec<Node>,
    errors: Errors,
    /// Whether the expression about to be visited may be a `let`: a condition, or an operand of its `&&`.
    allows_let: bool,
}

impl Builder {
    fn add(&mut self, kind: &'static str, role: &'static str, syntax: &dyn ToTokens, descend: impl FnOnce(&mut Self)) {
        let siblings = std::mem::take(&mut self.siblings);
        descend(self);
        let mut children = std::mem::replace(&mut self.siblings, siblings);
        children.sort_by_key(|child| child.outer.start);
        let range = range_of(syntax);
        if !range.is_empty() {
            self.siblings.push(Node { kind, role, outer: range.clone(), range, children });
        }
    }

    fn widen_last(&mut self, parentheses: &syn::token::Paren) {
        if let Some(node) = self.siblings.last_mut() {
            node.outer = parentheses.span.join().byte_range();
        }
    }

    /// Puts the attributes of the last node before it, since the text of a call does not include them.
    fn hoist_attributes(&mut self) {
        if let Some(mut call) = self.siblings.pop() {
            let count = call.children.iter().take_while(|child| child.kind == "Attribute").count();
            self.siblings.extend(call.children.drain(..count));
            call.range.start = call.children[0].outer.start;
            call.outer = call.range.clone();
            self.siblings.push(call);
        }
    }

    fn refuse(&mut self, syntax: &dyn ToTokens, message: &str) {
        self.errors.push((range_of(syntax).start, message.to_string()));
    }

    fn visit_condition(&mut self, condition: &Expr, allows_let: bool) {
        self.allows_let = allows_let;
        self.visit_expr(condition);
    }
}

macro_rules! kind {
    ($value:expr, $enum:ident, $prefix:literal: $($variant:ident)*) => {
        match $value { $($enum::$variant(..) => concat!($prefix, stringify!($variant)),)* _ => concat!($prefix, "Verbatim") }
    };
}

macro_rules! plain_nodes {
    ($($method:ident $type:ident),*) => {
        $(fn $method(&mut self, syntax: &'a syn::$type) {
            self.add(stringify!($type), "", syntax, |builder| visit::$method(builder, syntax));
        })*
    };
}

impl<'a> Visit<'a> for Builder {
    plain_nodes!(visit_item Item, visit_impl_item ImplItem, visit_trait_item TraitItem, visit_foreign_item ForeignItem,
        visit_block Block, visit_field Field, visit_variant Variant, visit_field_pat FieldPat, visit_fn_arg FnArg,
        visit_type_param_bound TypeParamBound, visit_attribute Attribute);

    fn visit_arm(&mut self, arm: &'a syn::Arm) {
        self.add("Arm", "", arm, |builder| {
            arm.attrs.iter().for_each(|attribute| builder.visit_attribute(attribute));
            builder.visit_pat(&arm.pat);
            arm.guard.iter().for_each(|(_, guard)| builder.visit_condition(guard, true));
            builder.visit_expr(&arm.body);
        });
    }

    fn visit_field_value(&mut self, field: &'a syn::FieldValue) {
        self.add("FieldValue", "", field, |builder| {
            if field.colon_token.is_some() {
                visit::visit_field_value(builder, field);
            }
        });
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        if let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated) {
            let errors = self.errors.len();
            let siblings = self.siblings.len();
            arguments.iter().for_each(|argument| self.visit_expr(argument));
            self.errors.truncate(errors);
            self.siblings[siblings..].iter_mut().for_each(clear_roles);
        }
    }

    fn visit_receiver(&mut self, receiver: &'a syn::Receiver) {
        if receiver.colon_token.is_some() {
            visit::visit_receiver(self, receiver);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        let allows_let = std::mem::take(&mut self.allows_let);
        match expr {
            Expr::Paren(parens) if parens.attrs.is_empty() => {
                self.visit_expr(&parens.expr);
                return self.widen_last(&parens.paren_token);
            }
            // Such a target is never assignable, and syn groups it differently from rustc.
            Expr::Assign(syn::ExprAssign { left, .. }) if is_open(left) => self.refuse(expr, "invalid left-hand side"),
            Expr::Binary(binary) if is_assignment(binary) && is_open(&binary.left) => {
                self.refuse(expr, "invalid left-hand side")
            }
            // syn and rustc also disagree on an operator that follows a range.
            Expr::Binary(syn::ExprBinary { left, .. }) | Expr::Range(syn::ExprRange { start: Some(left), .. })
                if ends_in_range(left) =>
            {
                self.refuse(expr, "an operator follows a range")
            }
            Expr::Let(_) if !allows_let => self.refuse(expr, "`let` is not allowed here"),
            _ => {}
        }
        let kind = kind!(expr, Expr, "": Array Assign Async Await Binary Block Break Call Cast Closure Const Continue Field
            ForLoop If Index Infer Let Lit Loop Macro Match MethodCall Paren Path Range RawAddr Reference Repeat Return Struct
            Try TryBlock Tuple Unary Unsafe While Yield);
        let role = if matches!(expr, Expr::Call(_) | Expr::MethodCall(_)) { "call" } else { "expression" };
        self.add(kind, role, expr, |builder| match expr {
            Expr::Binary(and) if matches!(and.op, BinOp::And(_)) => {
                builder.visit_condition(&and.left, allows_let);
                builder.visit_condition(&and.right, allows_let);
            }
            Expr::If(branch) => {
                builder.visit_condition(&branch.cond, true);
                builder.visit_block(&branch.then_branch);
                branch.else_branch.iter().for_each(|(_, other)| builder.visit_expr(other));
            }
            Expr::While(repeat) => {
                builder.visit_condition(&repeat.cond, true);
                builder.visit_block(&repeat.body);
            }
            _ => visit::visit_expr(builder, expr),
        });
        if role == "call" {
            self.hoist_attributes();
        }
    }

    fn visit_type(&mut self, ty: &'a Type) {
        if let Type::Paren(parens) = ty {
            self.visit_type(&parens.elem);
            return self.widen_last(&parens.paren_token);
        }
        if let Type::TraitObject(syn::TypeTraitObject { bounds, .. })
        | Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) = ty
        {
            if bounds.iter().rev().skip(1).any(returns_bounds) {
                self.refuse(ty, "ambiguous `+` in a type");
            }
        }
        let kind = kind!(ty, Type, "Type": Array BareFn ImplTrait Infer Macro Never Path Ptr Reference Slice TraitObject Tuple);
        self.add(kind, "type", ty, |builder| visit::visit_type(builder, ty));
    }

    fn visit_pat(&mut self, pat: &'a Pat) {
        if let Pat::Paren(parens) = pat {
            self.visit_pat(&parens.pat);
            return self.widen_last(&parens.paren_token);
        }
        if matches!(pat, Pat::Reference(reference) if matches!(*reference.pat, Pat::Range(_))) {
            self.refuse(pat, "a range pattern needs parentheses after `&`");
        }
        let kind = kind!(pat, Pat, "Pat": Const Ident Lit Macro Or Path Range Reference Rest Slice Struct Tuple TupleStruct Type Wild);
        self.add(kind, "", pat, |builder| visit::visit_pat(builder, pat));
    }

    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Local(syn::Local { init: Some(init), .. }) if init.diverge.is_some() => {
                if matches!(&*init.expr, Expr::Binary(lazy) if matches!(lazy.op, BinOp::And(_) | BinOp::Or(_))) {
                    self.refuse(&init.expr, "`&&` and `||` need parentheses before the `else` of a `let`");
                }
            }
            // syn distinguishes a macro that is a whole statement from one in parentheses, which is an expression.
            Stmt::Macro(call) => {
                return self.add("StmtExpr", "statement", stmt, |builder| {
                    call.attrs.iter().for_each(|attribute| builder.visit_attribute(attribute));
                    builder.add("Macro", "expression", &call.mac, |builder| builder.visit_macro(&call.mac));
                });
            }
            _ => {}
        }
        self.add(kind!(stmt, Stmt, "Stmt": Local Item Expr), "statement", stmt, |builder| {
            visit::visit_stmt(builder, stmt)
        });
    }
}

fn flatten(tokens: TokenStream, words: &mut Vec<Word>) {
    for tree in tokens {
        let range = tree.span().byte_range();
        let group = match &tree {
            TokenTree::Group(group) => group,
            _ => {
                let joint = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
                words.push(Word { offset: range.start, text: tree.to_string(), joint });
                continue;
            }
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            _ => ("(", ")"),
        };
        words.push(Word { offset: range.start, text: open.to_string(), joint: false });
        flatten(group.stream(), words);
        words.push(Word { offset: range.end - 1, text: close.to_string(), joint: false });
    }
}

fn quote(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        if c == '"' || c == '\\' || c < ' ' {
            write!(out, "\\u{:04x}", c as u32).unwrap();
        } else {
            out.push(c);
        }
    }
    out.push('"');
}

fn print(node: &Node, words: &[Word], out: &mut String) {
    let mut label = node.kind.to_string();
    let is_operator = matches!(node.kind, "Binary" | "Range");
    // Commas are optional, and so is the `::` before the arguments of a type.
    let own_words = |range: Range<usize>, label: &mut String| {
        let first = words.partition_point(|word| word.offset < range.start);
        let mut joined = false;
        for word in words[first..].iter().take_while(|word| word.offset < range.end).filter(|word| word.text != ",") {
            if word.text == "<" && node.kind == "TypePath" && label.ends_with(" : :") {
                label.truncate(label.len() - " : :".len());
            }
            label.push_str(if joined { "" } else { " " });
            label.push_str(&word.text);
            joined = word.joint && is_operator;
        }
    };
    let mut at = node.range.start;
    for child in &node.children {
        own_words(at..child.outer.start, &mut label);
        label.push_str(if node.kind == "Block" { "" } else { " _" });
        at = at.max(child.outer.end);
    }
    own_words(at..node.range.end, &mut label);

    out.push('[');
    quote(&label, out);
    write!(out, ",{},{},\"{}\",[", node.range.start, node.range.end, node.role).unwrap();
    for (i, child) in node.children.iter().enumerate() {
        out.push_str(if i > 0 { "," } else { "" });
        print(child, words, out);
    }
    out.push_str("]]");
}

fn judge(bytes: &[u8]) -> String {
    // Spaces in place of a byte order mark keep the offsets.
    let whole = String::from_utf8_lossy(bytes);
    let text = whole.strip_prefix('\u{feff}').map_or(whole.to_string(), |rest| format!("   {rest}"));
    let mut builder = Builder::default();
    let mut words = Vec::new();
    let parsed = text.parse::<TokenStream>().map_err(syn::Error::from).and_then(|tokens| {
        flatten(tokens.clone(), &mut words);
        syn::parse2(tokens).map(|file| builder.visit_file(&file))
    });
    if let Err(error) = parsed {
        builder.errors.push((error.span().byte_range().start, error.to_string()));
    }
    let mut out = String::from("{\"errors\":[");
    for (i, (offset, message)) in builder.errors.iter().enumerate() {
        write!(out, "{}[{offset},", if i > 0 { "," } else { "" }).unwrap();
        quote(message, &mut out);
        out.push(']');
    }
    out.push_str("],\"tree\":");
    let whole = 0..text.len();
    print(
        &Node { kind: "File", role: "", outer: whole.clone(), range: whole, children: builder.siblings },
        &words,
        &mut out,
    );
    out + "}"
}

fn main() -> std::io::Result<()> {
    for path in std::io::stdin().lock().lines() {
        println!("{}", judge(&std::fs::read(path?)?));
        proc_macro2::extra::invalidate_current_thread_spans();
    }
    Ok(())
}
