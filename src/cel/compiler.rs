//! Turns the parser's syntax tree into a [`Tree`], by resolving each name and following the variables' schemas.

use ::cel::common::ast::{self, EntryExpr, IdedExpr, LiteralValue, operators};

use super::{
    environment::Environment,
    macros::{MacroCall, identifier},
    syntax::{Syntax, parse},
    tree::{
        Access, Call, Comprehension, Expression, Invalid, Kind, ListItem, Literal, MapEntry, OptionalMap, Select, Tree,
        Variable,
    },
    types::Type,
    view::{Container, unescaped},
};

/// The server's parser has the same limit. It also bounds the recursion of everything that walks a tree.
const DEEPEST: usize = 250;

/// Fails only if the text cannot be parsed. Any other fault becomes a [`Kind::Invalid`] in the tree.
pub fn compile<'m>(text: &str, environment: &Environment<'m>) -> Result<Tree<'m>, String> {
    Ok(resolve(&parse(text)?, environment))
}

pub(super) fn resolve<'m>(syntax: &Syntax, environment: &Environment<'m>) -> Tree<'m> {
    let mut compiler = Compiler { environment, locals: Vec::new(), globals_read: Vec::new(), depth: 0 };
    let root = compiler.expression(&syntax.0);
    Tree { root, globals_read: compiler.globals_read }
}

struct Compiler<'s, 'm> {
    environment: &'s Environment<'m>,
    /// The variables of the enclosing macros, the outermost first.
    locals: Vec<(&'s str, Type<'m>)>,
    globals_read: Vec<String>,
    depth: usize,
}

impl<'s, 'm> Compiler<'s, 'm> {
    fn expression(&mut self, syntax: &'s IdedExpr) -> Expression<'m> {
        if self.depth == DEEPEST {
            return invalid(Invalid::TooDeep);
        }
        self.depth += 1;
        let expression = match &syntax.expr {
            ast::Expr::Literal(value) => dynamic(Kind::Literal(literal(value))),
            ast::Expr::Ident(name) => self.name(name),
            ast::Expr::Select(_) if let Some(Ok(name)) = self.qualified_name(syntax).map(|name| name.parse()) => {
                dynamic(Kind::TypeName(name))
            }
            ast::Expr::Select(select) => {
                let access = if select.test { Access::Test } else { Access::Plain };
                self.select(&select.operand, &select.field, access)
            }
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Comprehension(fold) => match MacroCall::from_fold(fold) {
                Some(call) => self.comprehension(call),
                None => invalid(Invalid::UnknownMacro),
            },
            ast::Expr::List(list) => self.list(list),
            ast::Expr::Map(map) => self.map(map),
            ast::Expr::Struct(message) => self.message(message),
            ast::Expr::Unspecified => invalid(Invalid::Message),
        };
        self.depth -= 1;
        expression
    }

    fn operand(&mut self, syntax: &'s IdedExpr) -> Box<Expression<'m>> {
        Box::new(self.expression(syntax))
    }

    /// A macro's variable hides those of outer macros and of the environment.
    fn variable(&self, name: &str) -> Option<(Variable, Type<'m>)> {
        if let Some(position) = self.locals.iter().rposition(|(local, _)| *local == name) {
            return Some((Variable::Local(position), self.locals[position].1));
        }
        let (position, ty) = self.environment.find(name)?;
        Some((Variable::Global(position), ty))
    }

    /// Such as `net.IP`, where `net` is no variable.
    fn qualified_name(&self, syntax: &IdedExpr) -> Option<String> {
        let (mut names, mut syntax) = (Vec::new(), syntax);
        while let ast::Expr::Select(select) = &syntax.expr
            && names.len() < 2
        {
            names.insert(0, select.field.as_str());
            syntax = &select.operand;
        }
        identifier(syntax)
            .filter(|first| self.variable(first).is_none())
            .map(|first| format!("{first}.{}", names.join(".")))
    }

    fn name(&mut self, name: &str) -> Expression<'m> {
        if let Some((variable, ty)) = self.variable(name) {
            if matches!(variable, Variable::Global(_)) && !self.globals_read.iter().any(|read| read == name) {
                self.globals_read.push(name.to_owned());
            }
            return Expression { kind: Kind::Variable(variable), ty };
        }
        match name.parse() {
            Ok(type_name) => dynamic(Kind::TypeName(type_name)),
            Err(_) => invalid(Invalid::UndefinedName(name.to_owned())),
        }
    }

    fn select(&mut self, owner: &'s IdedExpr, key: &str, access: Access) -> Expression<'m> {
        let owner = self.expression(owner);
        let field = unescaped(key);
        let property = owner.ty.property(&field);
        let selected_type = match (property, owner.ty.container()) {
            (Some(property), _) => owner.ty.part(property.schema),
            (None, Some(Container::Map(values))) => owner.ty.part(values),
            (None, _) => Type::Dynamic,
        };
        let select = Select { owner, key: key.to_owned(), field, property, access };
        Expression { kind: Kind::Select(Box::new(select)), ty: accessed(selected_type, access) }
    }

    fn index(&mut self, owner: &'s IdedExpr, key: &'s IdedExpr, access: Access) -> Expression<'m> {
        let owner = self.operand(owner);
        let ty = accessed(owner.ty.element(), access);
        Expression { kind: Kind::Index { owner, key: self.operand(key), access }, ty }
    }

    /// To the parser, operators, most macros and the functions of a namespace are all calls.
    fn call(&mut self, call: &'s ast::CallExpr) -> Expression<'m> {
        let name = call.func_name.as_str();
        let Some(receiver) = call.target.as_deref() else {
            return self.function(name, call.args.iter().collect(), false);
        };
        // `sets.contains(a, b)` is parsed as a method of `sets`. A name that is no variable must be a namespace.
        if let Some(namespace) = identifier(receiver)
            && self.variable(namespace).is_none()
        {
            return self.function(&format!("{namespace}.{name}"), call.args.iter().collect(), false);
        }
        if let Some(macro_call) = MacroCall::from_call(name, receiver, &call.args) {
            return self.comprehension(macro_call);
        }
        match (name, &call.args[..]) {
            ("optMap" | "optFlatMap", [variable, body]) => {
                self.optional_map(receiver, variable, body, name == "optFlatMap")
            }
            _ => self.function(name, [receiver].into_iter().chain(&call.args).collect(), true),
        }
    }

    fn function(&mut self, name: &str, arguments: Vec<&'s IdedExpr>, is_method: bool) -> Expression<'m> {
        let kind = match (name, &arguments[..]) {
            (operators::INDEX, [owner, key]) => return self.index(owner, key, Access::Plain),
            (operators::OPT_INDEX, [owner, key]) => return self.index(owner, key, Access::Optional),
            (operators::OPT_SELECT, [owner, key]) if let ast::Expr::Literal(LiteralValue::String(key)) = &key.expr => {
                return self.select(owner, key.inner(), Access::Optional);
            }
            (operators::LOGICAL_NOT, [operand]) => Kind::Not(self.operand(operand)),
            (operators::NEGATE, [operand]) => Kind::Negate(self.operand(operand)),
            (operators::LOGICAL_AND, [left, right]) => Kind::And(self.operand(left), self.operand(right)),
            (operators::LOGICAL_OR, [left, right]) => Kind::Or(self.operand(left), self.operand(right)),
            (operators::CONDITIONAL, [condition, then, otherwise]) => Kind::Conditional {
                condition: self.operand(condition),
                then: self.operand(then),
                otherwise: self.operand(otherwise),
            },
            ("or" | "orValue", [optional, fallback]) => Kind::Fallback {
                optional: self.operand(optional),
                fallback: self.operand(fallback),
                unwraps: name == "orValue",
            },
            (_, [left, right]) if let Ok(operator) = name.parse() => {
                Kind::Binary(operator, self.operand(left), self.operand(right))
            }
            (_, []) if let Some(Ok(format)) = name.strip_prefix("format.").map(str::parse) => Kind::NamedFormat(format),
            _ => {
                let arguments = arguments.iter().map(|argument| self.expression(argument)).collect();
                match name.parse() {
                    Ok(function) => Kind::Call(Call { function, arguments, is_method }),
                    Err(_) => Kind::Invalid(Invalid::UnknownFunction(name.to_owned()), arguments),
                }
            }
        };
        dynamic(kind)
    }

    fn optional_map(
        &mut self,
        optional: &'s IdedExpr,
        variable: &'s IdedExpr,
        body: &'s IdedExpr,
        is_flat: bool,
    ) -> Expression<'m> {
        let optional = self.expression(optional);
        let variable = identifier(variable).unwrap_or_default();
        self.locals.push((variable, optional.ty.unwrapped()));
        let body = self.expression(body);
        self.locals.pop();
        dynamic(Kind::OptionalMap(Box::new(OptionalMap { optional, variable: variable.to_owned(), body, is_flat })))
    }

    fn comprehension(&mut self, call: MacroCall<'s>) -> Expression<'m> {
        let range = self.expression(call.range);
        let outer_count = self.locals.len();
        // The other variables are indices or keys, which no schema describes.
        let is_list = matches!(range.ty.container(), Some(Container::List(_)));
        let element_position = if is_list && call.variables.len() == 1 { 0 } else { 1 };
        for (position, name) in call.variables.iter().enumerate() {
            let ty = if position == element_position { range.ty.element() } else { Type::Dynamic };
            self.locals.push((name, ty));
        }
        let filter = call.filter.map(|filter| self.expression(filter));
        let body = self.expression(call.body);
        self.locals.truncate(outer_count);

        let variables = call.variables.into_iter().map(str::to_owned).collect();
        dynamic(Kind::Comprehension(Box::new(Comprehension { kind: call.kind, range, variables, filter, body })))
    }

    fn list(&mut self, list: &'s ast::ListExpr) -> Expression<'m> {
        let mut items = Vec::with_capacity(list.elements.len());
        for (index, item) in list.elements.iter().enumerate() {
            items.push(ListItem { value: self.expression(item), is_optional: list.optional_indices.contains(&index) });
        }
        dynamic(Kind::List(items))
    }

    fn map(&mut self, map: &'s ast::MapExpr) -> Expression<'m> {
        let mut entries = Vec::with_capacity(map.entries.len());
        for entry in &map.entries {
            let EntryExpr::MapEntry(entry) = &entry.expr else { return invalid(Invalid::Message) };
            let key = self.expression(&entry.key);
            let value = self.expression(&entry.value);
            entries.push(MapEntry { key, value, is_optional: entry.optional });
        }
        dynamic(Kind::Map(entries))
    }

    /// A message cannot be built, but the variables that its fields mention still count as read.
    fn message(&mut self, message: &'s ast::StructExpr) -> Expression<'m> {
        let mut values = Vec::new();
        for entry in &message.entries {
            if let EntryExpr::StructField(field) = &entry.expr {
                values.push(self.expression(&field.value));
            }
        }
        dynamic(Kind::Invalid(Invalid::Message, values))
    }
}

fn dynamic(kind: Kind) -> Expression {
    Expression { kind, ty: Type::Dynamic }
}

fn invalid<'m>(reason: Invalid) -> Expression<'m> {
    dynamic(Kind::Invalid(reason, Vec::new()))
}

/// The type of a selection or an index that reaches a value of type `ty`.
fn accessed(ty: Type, access: Access) -> Type {
    match access {
        Access::Plain => ty,
        Access::Optional => ty.optional(),
        Access::Test => Type::Dynamic,
    }
}

fn literal(value: &LiteralValue) -> Literal {
    match value {
        LiteralValue::Null => Literal::Null,
        LiteralValue::Boolean(value) => Literal::Bool(*value.inner()),
        LiteralValue::Int(value) => Literal::Int(*value.inner()),
        LiteralValue::UInt(value) => Literal::Uint(*value.inner()),
        LiteralValue::Double(value) => Literal::Double(*value.inner()),
        LiteralValue::String(value) => Literal::String(value.inner().to_owned()),
        LiteralValue::Bytes(value) => Literal::Bytes(value.inner().to_vec()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        cel::{Function, Macro},
        model::{Extra, Model, Object, Schema, Types},
    };

    /// Compiles with the variables of an admission policy, to show that none are built in.
    fn compiled(text: &str) -> Tree<'static> {
        compile(text, &Environment::default().with("object", Type::Dynamic).with("params", Type::Dynamic)).unwrap()
    }

    fn descendants<'t, 'm>(expression: &'t Expression<'m>) -> Vec<&'t Expression<'m>> {
        [expression].into_iter().chain(expression.children().into_iter().flat_map(descendants)).collect()
    }

    fn record<const N: usize>(properties: [(&str, Schema); N]) -> Schema {
        let properties = properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
        Schema::object(Object { properties, ..Object::default() })
    }

    #[test]
    fn variables_are_those_of_the_environment() {
        assert!(matches!(compiled("params").root.kind, Kind::Variable(Variable::Global(1))));
        assert!(matches!(compiled("self").root.kind, Kind::Invalid(Invalid::UndefinedName(name), _) if name == "self"));
    }

    #[test]
    fn the_variable_of_a_macro_hides_outer_ones() {
        let tree = compiled("object.all(params, params.exists(x, x.all(x, x)))");
        let variables = descendants(&tree.root).into_iter().filter_map(|expression| match expression.kind {
            Kind::Variable(variable) => Some(variable),
            _ => None,
        });
        assert!(variables.eq([Variable::Global(0), Variable::Local(0), Variable::Local(1), Variable::Local(2)]));
        assert!(tree.reads("object") && !tree.reads("params"));
    }

    #[test]
    fn a_receiver_that_is_no_variable_is_a_namespace() {
        for (text, expected) in
            [("sets.contains(object, params)", Function::SetsContains), ("object.contains(params)", Function::Contains)]
        {
            let Kind::Call(call) = compiled(text).root.kind else { panic!("{text}") };
            assert_eq!((call.function, call.arguments.len()), (expected, 2));
        }
    }

    #[test]
    fn macros_are_recovered() {
        for (text, kind, variable_count, has_filter) in [
            ("all(x, x)", Macro::All, 1, false),
            ("exists(x, x)", Macro::Exists, 1, false),
            ("exists_one(x, x)", Macro::ExistsOne, 1, false),
            ("map(x, x)", Macro::TransformList, 1, false),
            ("filter(x, x)", Macro::TransformList, 1, true),
            ("existsOne(k, v, v)", Macro::ExistsOne, 2, false),
            ("transformMap(k, v, k, v)", Macro::TransformMap, 2, true),
        ] {
            let Kind::Comprehension(found) = compiled(&format!("object.{text}")).root.kind else { panic!("{text}") };
            assert_eq!((found.kind, found.variables.len(), found.filter.is_some()), (kind, variable_count, has_filter));
        }
    }

    #[test]
    fn variables_inside_an_invalid_part_count_as_read() {
        for text in ["unheardOf(params)", "Message{field: params}"] {
            let tree = compiled(text);
            assert!(matches!(tree.root.kind, Kind::Invalid(..)) && tree.reads("params"), "{text}");
        }
    }

    #[test]
    fn nesting_is_cut_off_at_the_servers_limit() {
        let is_cut_off = |depth: usize| {
            let tree = compiled(&format!("object{}", ".a".repeat(depth - 1)));
            descendants(&tree.root).iter().any(|part| matches!(part.kind, Kind::Invalid(Invalid::TooDeep, _)))
        };
        assert!(!is_cut_off(DEEPEST) && is_cut_off(DEEPEST + 1));
    }

    #[test]
    fn types_follow_the_schema() {
        let weights = Object { extra: Extra::Values(Schema::of(Types::NUMBER).into()), ..Object::default() };
        let port = record([("host-port", Schema::of(Types::INTEGER))]);
        let schema = record([("ports", Schema::list(port)), ("weights", Schema::object(weights))]);
        let model = Model::default();
        let environment = Environment::default().with("object", Type::Declared(&model, &schema));
        // The types that the expression's schema allows, and whether it is an optional. Of a macro, its body's.
        let type_of = |text: &str| {
            let root = compile(text, &environment).unwrap().root;
            let ty = match &root.kind {
                Kind::Comprehension(comprehension) => comprehension.body.ty,
                Kind::OptionalMap(map) => map.body.ty,
                _ => root.ty,
            };
            match ty {
                Type::Declared(_, schema) => Some((schema.types, false)),
                Type::Optional(_, schema) => Some((schema.types, true)),
                Type::Dynamic => None,
            }
        };
        for (text, expected) in [
            ("object.ports[0].host__dash__port", Some((Types::INTEGER, false))),
            ("object.?ports[0].host__dash__port", Some((Types::INTEGER, true))),
            ("object.weights.anything", Some((Types::NUMBER, false))),
            ("object.ports.map(port, port.host__dash__port)", Some((Types::INTEGER, false))),
            ("object.weights.transformList(key, weight, weight)", Some((Types::NUMBER, false))),
            ("object.?ports.optMap(ports, ports)", Some((Types::ARRAY, false))),
            ("object.weights.map(key, key)", None),
            ("object.undeclared", None),
            ("has(object.ports)", None),
        ] {
            assert_eq!(type_of(text), expected, "{text}");
        }
    }
}
