//! Migrates one `.k` file. A file with anything that cannot be decided stays whole as it is, since its constructors
//! share imports and variables.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    attributes,
    imports::{self, Import, Rewriter, Siblings},
    literal::{Dict, Expr, Reader, Shape},
    names::{ModuleMove, Name, referred},
    reads::Renames,
    tokens::{self, Sort, Token},
};
use crate::{
    base::path::{FieldPath, Segment},
    edit::{self, Edit, Splice},
    migrate::{
        mover::{Extent, Mover, Verdict},
        outcome::{Effect, FileOutcome, MigrationNote, Obstacle},
    },
    model::{Gvk, Schema},
};

#[derive(Clone, Copy)]
pub struct ProgramMigrator<'m> {
    pub mover: &'m Mover<'m>,
    pub modules: &'m [ModuleMove<'m>],
}

/// An import from one of the modules.
struct ModuleImport<'p> {
    import: &'p Import<'p>,
    module: &'p ModuleMove<'p>,
    /// The path up to the module, with its final dot, and the rest.
    start: &'p str,
    inside: &'p str,
}

/// A place where the code names a schema, as in `v1.Pod`.
struct Use<'p> {
    through: &'p ModuleImport<'p>,
    old: Name,
    new: Option<Name>,
    /// Whether the attribute that it is given to has decided `new`.
    is_placed: bool,
}

/// The work on one file.
struct Program<'p> {
    name: &'p str,
    code: &'p str,
    tokens: &'p [Token<'p>],
    mover: &'p Mover<'p>,
    /// By the index of their first token.
    uses: BTreeMap<usize, Use<'p>>,
    /// The old definitions that a computed value may stand for, at a place that now takes another.
    suspects: BTreeSet<&'p str>,
    splices: Vec<Splice>,
    renames: Renames,
    notes: Vec<MigrationNote>,
}

impl ProgramMigrator<'_> {
    pub fn file(self, name: &str, code: &str, siblings: &mut Siblings) -> FileOutcome {
        let tokens = tokens::tokens(code);
        let imports = imports::imports(code, &tokens);
        let ours = Vec::from_iter(imports.iter().filter_map(|import| {
            self.modules.iter().find_map(|module| {
                module.split(import.path).map(|(start, inside)| ModuleImport { import, module, start, inside })
            })
        }));
        let mut program = Program {
            name,
            code,
            tokens: &tokens,
            mover: self.mover,
            uses: uses(&tokens, &ours, &imports),
            suspects: BTreeSet::new(),
            splices: Vec::new(),
            renames: Renames::default(),
            notes: Vec::new(),
        };
        let reader = Reader::new(&tokens);
        let objects = program.resolve(&reader);
        program.note_reads(&reader);
        let mut text = None;
        if program.notes.iter().all(|note| note.effect != Effect::Left) {
            text = program.rewritten(&ours, &imports, siblings);
        }
        if text.is_none() {
            program.notes.retain(|note| note.effect != Effect::Changed);
        }
        program.note_versions_in_strings(&reader);
        program.notes.sort_by_key(|note| note.line);
        program.notes.dedup();
        FileOutcome { text, notes: program.notes, objects, ..FileOutcome::default() }
    }
}

fn uses<'p>(tokens: &[Token], ours: &'p [ModuleImport<'p>], imports: &[Import]) -> BTreeMap<usize, Use<'p>> {
    let found = tokens.windows(3).enumerate().filter_map(|(index, three)| {
        let through = ours.iter().find(|one| one.import.alias == three[0].text && three[1].text == ".")?;
        let is_inner = index > 0 && tokens[index - 1].text == ".";
        let is_in_import = imports.iter().any(|import| import.bytes.contains(&three[0].bytes.start));
        let old = Name { import: through.inside.to_owned(), schema: three[2].text.to_owned() };
        (!is_inner && !is_in_import && through.module.old.has(&old))
            .then_some((index, Use { through, old, new: None, is_placed: false }))
    });
    found.collect()
}

impl<'p> Program<'p> {
    /// Finds the new name of each use, and the edits of each literal. Returns how many objects the file builds.
    fn resolve(&mut self, reader: &Reader) -> usize {
        let is_kind = |one: &Use| one.through.module.old.kind_of(&one.old).is_some();
        // Kinds come first, since they decide the names inside them.
        let (kinds, others): (Vec<usize>, Vec<usize>) = self.uses.keys().partition(|index| is_kind(&self.uses[index]));
        let literal =
            |index: usize| self.tokens.get(index + 3).filter(|next| next.text == "{" && self.is_constructor(index));
        let literals = BTreeSet::from_iter(self.uses.keys().copied().filter(|index| literal(*index).is_some()));
        let dict = |index: usize| literals.contains(&index).then(|| reader.dict_at(index + 3));
        for &index in &kinds {
            if let Err(obstacle) = self.kind(index, dict(index), reader) {
                self.leave(index, obstacle);
            }
        }
        // What stands inside an object that is left would only repeat that.
        let is_blocked = self.notes.iter().any(|note| note.effect == Effect::Left);
        for &index in &others {
            match self.other(index, dict(index)) {
                Err(obstacle) if !is_blocked || obstacle.path.is_empty() => self.leave(index, obstacle),
                _ => {}
            }
        }
        for index in others {
            let Use { through, ref old, is_placed, .. } = self.uses[&index];
            if !is_placed && through.module.old.definition(old).is_some_and(|one| self.suspects.contains(&*one.id)) {
                let reason = "may be given to an attribute that now takes another schema";
                self.leave(index, Obstacle::new(FieldPath::default(), reason, "write a plain dict, which fits both"));
            }
        }
        kinds.iter().filter(|index| literals.contains(index)).count()
    }

    /// The brace after a lambda's return type, or the type of its last parameter, opens its body.
    fn is_constructor(&self, index: usize) -> bool {
        let (before, depth) = (&self.tokens[..index], self.tokens[index].depth);
        let mut line = before.iter().rev().take_while(|one| one.sort != Sort::LineBreak && one.depth >= depth);
        match before.last().map(|one| one.text) {
            Some("->") => false,
            Some(":") => !line.any(|one| one.text == "lambda" && one.depth == depth),
            _ => true,
        }
    }

    fn kind(&mut self, index: usize, dict: Option<Dict>, reader: &Reader) -> Result<(), Obstacle> {
        let Use { through: &ModuleImport { module, .. }, ref old, .. } = self.uses[&index];
        let Some((from, route)) = module.old.kind_of(old).and_then(|from| Some((from, self.mover.route(from)?))) else {
            return self.other(index, dict);
        };
        let route = route?;
        let new = match module.new.kind_name(route.to, module.old.is_file(&old.import)) {
            _ if route.to == from && module.new.has(old) => old.clone(),
            Some(new) => new,
            None => {
                return Err(Obstacle::new(
                    FieldPath::default(),
                    format!("moved to {}, which the new module lacks", route.to),
                    "generate a module that has it",
                ));
            }
        };
        self.uses.entry(index).and_modify(|one| (one.new, one.is_placed) = (Some(new), true));
        // KCL turns a plain dict into the schema of its type, and so such a dict needs the steps too.
        let mut dicts = Vec::from_iter(dict);
        let is_read = !dicts.is_empty()
            || reader.typed_by(index..index + 3).is_some_and(|value| value.gather_plain_dicts(&mut dicts));
        if !is_read && route.has_steps() {
            let reason = "takes values from elsewhere, so what they need cannot be decided";
            return Err(Obstacle { reason: reason.to_owned(), ..Obstacle::undecided(FieldPath::default()) });
        }
        for mut dict in dicts {
            self.reshape(index, from, &mut dict)?;
            if let Some(definition) = module.new.model.definitions.get(&route.definition.id) {
                self.place_entries(module, &dict, &definition.schema);
            }
        }
        Ok(())
    }

    fn reshape(&mut self, index: usize, from: &Gvk, dict: &mut Dict) -> Result<(), Obstacle> {
        let plan = match self.mover.plan(from, &dict.value(self.code), Extent::Code) {
            Verdict::Left(obstacle) => return Err(obstacle),
            Verdict::Planned(plan) if !plan.edits.is_empty() => plan,
            Verdict::Planned(_) | Verdict::Unknown => return Ok(()),
        };
        let splices = attributes::rewrite(dict, &plan.edits, self.code)?;
        self.renames.offsets.extend(splices.iter().map(|splice| splice.bytes.start).chain([dict.braces.start]));
        self.renames.attributes.extend(plan.edits.iter().filter_map(|edit| match edit {
            Edit::Move { from, .. } => from.0.last()?.name().map(str::to_owned),
            _ => None,
        }));
        self.splices.extend(splices);
        self.note(index, Effect::Changed, plan.summary(from));
        Ok(())
    }

    fn other(&mut self, index: usize, dict: Option<Dict>) -> Result<(), Obstacle> {
        let Use { through: &ModuleImport { module, .. }, ref old, is_placed, .. } = self.uses[&index];
        if is_placed {
            return Ok(());
        }
        let top = FieldPath::default();
        let moved = |gvk: &Gvk| Some(self.mover.route(gvk)?.ok()?.to.clone());
        let gone = || {
            Obstacle::new(
                top,
                "is not in the new module",
                "write a plain dict, or the schema that its attribute now has",
            )
        };
        let new = module.successor(old, moved).ok_or_else(gone)?;
        if let Some((dict, definition)) = dict.zip(module.new.definition(&new)) {
            self.mover.unknown_field(&definition.id, &dict.value(self.code)).map_or(Ok(()), Err)?;
            self.place_entries(module, &dict, &definition.schema);
        }
        self.uses.entry(index).and_modify(|one| one.new = Some(new));
        Ok(())
    }

    fn place_entries(&mut self, module: &'p ModuleMove<'p>, dict: &Dict, schema: &'p Schema) {
        for entry in &dict.entries {
            let field = entry.keys.iter().try_fold(schema, |schema, key| {
                referred(schema)
                    .and_then(|id| module.new.model.definitions.get(id))
                    .map_or(schema, |one| &one.schema)
                    .inline()
                    .and_then(|object| object.properties.get(&key.name).or(object.values()))
            });
            field.into_iter().for_each(|field| self.place(module, &entry.value, field));
        }
    }

    /// Gives each constructor in a value the name that the new module has for its place.
    fn place(&mut self, module: &'p ModuleMove<'p>, expr: &Expr, schema: &'p Schema) {
        match (&expr.shape, referred(schema)) {
            (Shape::List(items), _) => {
                schema.items.iter().for_each(|item| items.iter().for_each(|inner| self.place(module, inner, item)));
            }
            (Shape::Unknown, Some(id)) => self.suspects.extend(module.split_from.get(&**id)),
            (Shape::Dict(dict), id) => {
                let name = id.and_then(|id| module.new.name_of(id));
                let own = dict.schema.and_then(|index| Some((index, self.uses.get_mut(&index)?)));
                if let Some(((index, one), name)) =
                    own.filter(|(_, one)| std::ptr::eq(one.through.module, module)).zip(name)
                {
                    let is_same =
                        module.new.definition(&one.old).map(|known| &known.id) == id && module.new.has(&one.old);
                    let name = if is_same { one.old.clone() } else { name.clone() };
                    if one.is_placed && one.new.as_ref().is_some_and(|other| other.schema != name.schema) {
                        let reason = "is given to attributes that now take different schemas";
                        self.leave(
                            index,
                            Obstacle::new(FieldPath::default(), reason, "write a plain dict, which fits both"),
                        );
                    } else if !one.is_placed {
                        (one.new, one.is_placed) = (Some(name), true);
                    }
                }
                self.place_entries(module, dict, schema);
            }
            _ => {}
        }
    }

    /// `None` if nothing changes.
    fn rewritten(&mut self, ours: &[ModuleImport], imports: &[Import], siblings: &mut Siblings) -> Option<String> {
        let full = |one: &Use| Some(format!("{}{}", one.through.start, one.new.as_ref()?.import));
        let targets_of = |through: &ModuleImport| {
            let own = self.uses.values().filter(|one| std::ptr::eq(one.through.import, through.import));
            let unused = through.module.new.has_import(through.inside).then(|| through.import.path.to_owned());
            let mut own = own.filter_map(full).peekable();
            let unused = unused.filter(|_| own.peek().is_none());
            Vec::from_iter(indexmap::IndexSet::<String>::from_iter(own.chain(unused)))
        };
        let targets = Vec::from_iter(ours.iter().map(targets_of));
        let is_dropped = |import: &&Import| {
            ours.iter().zip(&targets).any(|(one, targets)| {
                std::ptr::eq(one.import, *import) && !targets.iter().any(|path| path == import.path)
            })
        };
        let aliases =
            imports.iter().filter(|import| !is_dropped(import)).map(|one| (one.path.to_owned(), one.alias.to_owned()));
        let (code, tokens, splices) = (self.code, self.tokens, std::mem::take(&mut self.splices));
        let mut rewriter = Rewriter { code, tokens, siblings, aliases: aliases.collect(), splices };
        for (ModuleImport { import, .. }, targets) in ours.iter().zip(&targets) {
            rewriter.replace(import, &Vec::from_iter(targets.iter().map(String::as_str)));
            if *targets != [import.path] {
                let message = if targets.is_empty() {
                    "is gone, and was not used".to_owned()
                } else {
                    format!("becomes {}", targets.join(" and "))
                };
                self.notes.push(MigrationNote::new(
                    Effect::Changed,
                    self.name,
                    self.line(import.bytes.start),
                    format!("import {}", import.path),
                    message,
                ));
            }
        }
        let Rewriter { aliases, mut splices, .. } = rewriter;
        let mut renamed = Vec::new();
        for (&index, one) in self.uses.iter().filter(|(_, one)| one.new.as_ref() != Some(&one.old)) {
            let schema = &one.new.as_ref()?.schema;
            splices.push(Splice::new(tokens[index].bytes.clone(), &aliases[&full(one)?]));
            splices.push(Splice::new(tokens[index + 2].bytes.clone(), schema));
            renamed.extend((*schema != one.old.schema).then(|| (index, format!("becomes {schema}"))));
        }
        renamed.into_iter().for_each(|(index, message)| self.note(index, Effect::Changed, message));

        // Objects that share a variable make the same splices in it.
        let mut seen = BTreeSet::new();
        splices.retain(|splice| seen.insert((splice.bytes.start, splice.bytes.end, splice.text.clone())));
        let text = edit::spliced(code, splices);
        if text.is_none() {
            let reason = "has a variable that its objects need in different shapes";
            let obstacle = Obstacle::new(FieldPath::default(), reason, "give each object a value of its own");
            self.notes.push(MigrationNote::left(self.name, 1, "", obstacle));
        }
        text.filter(|text| text != code)
    }

    fn note_reads(&mut self, reader: &Reader) {
        for (offset, attribute) in self.renames.reads(self.tokens, reader) {
            let advice = "give the value a variable of its own, and use that in both places";
            let obstacle = Obstacle::new(FieldPath::default(), "is read here, and is to be renamed", advice);
            self.notes.push(MigrationNote::left(self.name, self.line(offset), attribute, obstacle));
        }
    }

    /// Strings are never rewritten, so a plain dict that names a kind which is gone is for a person to mend.
    fn note_versions_in_strings(&mut self, reader: &Reader) {
        let mut open = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            open.truncate(token.depth);
            open.extend((token.last > index).then_some(index));
            let is_key = token.text.trim_matches(['"', '\'']) == "apiVersion" && token.sort != Sort::Punctuation;
            let Some(&brace) = open.last().filter(|brace| is_key && self.tokens[**brace].text == "{") else { continue };
            let Some(gvk) = Gvk::of(&reader.dict_at(brace).value(self.code)) else { continue };
            let is_in_constructor = brace.checked_sub(3).is_some_and(|start| {
                self.uses.get(&start).is_some_and(|one| one.through.module.old.kind_of(&one.old).is_some())
            });
            let obstacle = match self.mover.route(&gvk).filter(|_| !is_in_constructor) {
                Some(Ok(route)) if *route.to != gvk => {
                    let advice = format!("write {}, and check that the fields beside it fit", route.to.api_version());
                    Obstacle::new(
                        FieldPath(vec![Segment::from("apiVersion")]),
                        "is a string that names a version which is gone",
                        advice,
                    )
                }
                Some(Err(obstacle)) => obstacle,
                _ => continue,
            };
            self.notes.push(MigrationNote::left(self.name, self.line(token.bytes.start), gvk, obstacle));
        }
    }

    fn line(&self, offset: usize) -> usize {
        self.code[..offset].matches('\n').count() + 1
    }

    /// The line of a use, and its text.
    fn place_of(&self, index: usize) -> (usize, &'p str) {
        let bytes = self.tokens[index].bytes.start..self.tokens[index + 2].bytes.end;
        (self.line(bytes.start), &self.code[bytes])
    }

    fn note(&mut self, index: usize, effect: Effect, message: String) {
        let (line, text) = self.place_of(index);
        self.notes.push(MigrationNote::new(effect, self.name, line, text, message));
    }

    fn leave(&mut self, index: usize, obstacle: Obstacle) {
        let (line, text) = self.place_of(index);
        self.notes.push(MigrationNote::left(self.name, line, text, obstacle));
    }
}
