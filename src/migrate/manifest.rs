//! Migrates one file of YAML or JSON.

use std::{cell::LazyCell, collections::BTreeSet, sync::Arc};

use serde_json::Value;

use super::{
    mover::{Extent, Mover, Plan, Verdict},
    outcome::{Effect, FileOutcome, MigrationNote, Obstacle},
    references::{self, Mention},
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    document::{Part, Positions},
    edit::{self, Edit, Splice},
    manifests::{self, Batch, Entry, Purpose, Role, name_of},
    model::Gvk,
};

/// The kind and name of each object that had to be left. What points at one of them stays too.
pub type Held = BTreeSet<(Gvk, String)>;

#[derive(Clone, Copy)]
pub struct ManifestMigrator<'m> {
    pub mover: &'m Mover<'m>,
    pub held: &'m Held,
    /// The text of a file that a kustomization names.
    pub read_neighbour: &'m (dyn Fn(&str) -> Option<String> + Sync),
}

/// What one document needs. Its paths start at that document.
#[derive(Default)]
struct Work {
    edits: Vec<Edit>,
    /// Each is placed at the line of its path.
    notes: Vec<(FieldPath<'static>, MigrationNote)>,
    outcome: FileOutcome,
}

impl ManifestMigrator<'_> {
    pub fn file(self, name: &Arc<str>, text: &str, purpose: Purpose) -> FileOutcome {
        let extent = if purpose == Purpose::Patch { Extent::Patch } else { Extent::Whole };
        let line_break = edit::line_break(text);
        let migrate = |batch: Batch| {
            let entries = batch.into_entries();
            let of_one_text = entries.chunk_by(|a, b| std::ptr::eq(a.document.part.text, b.document.part.text));
            Vec::from_iter(of_one_text.map(|entries| self.part(entries, extent, line_break)))
        };
        let (mut outcome, mut splices) = (FileOutcome::default(), Vec::new());
        let read_as = if purpose == Purpose::Patch { Purpose::Objects } else { purpose };
        for result in manifests::read_text(Part::whole(name, text), read_as, migrate) {
            match result {
                Ok(parts) => parts.into_iter().for_each(|(splice, more)| {
                    splices.extend(splice);
                    outcome.absorb(more);
                }),
                Err(unreadable) if text.contains("apiVersion") => {
                    let advice = unreadable.advice("diff OLD NEW --manifests -");
                    let obstacle = Obstacle::new(FieldPath::default(), unreadable.message, advice);
                    outcome.notes.push(MigrationNote::left(name, unreadable.position.line, "", obstacle));
                }
                Err(_) => {}
            }
        }
        FileOutcome { text: (!splices.is_empty()).then(|| edit::spliced(text, splices)).flatten(), ..outcome }
    }

    /// For the documents of one text, which may share anchors.
    fn part(self, entries: &[Entry], extent: Extent, line_break: &'static str) -> (Option<Splice>, FileOutcome) {
        let part = entries[0].document.part;
        let mut works = Vec::from_iter(entries.iter().map(|entry| self.document(entry, extent)));
        let edits_of = |index: usize, works: &[Work]| {
            Vec::from_iter(works[index].edits.iter().map(|edit| edit.under(&entries[index].document.path)))
        };
        let only = Some(&entries[0].document).filter(|one| entries.len() == 1 && one.path.0 == [Segment::Index(0)]);
        let rewrite = |edits: &[Edit]| edit::rewrite(part.text, only.map(|one| &one.value), edits, line_break);

        let mut edits = Vec::from_iter((0..entries.len()).flat_map(|index| edits_of(index, &works)));
        let mut text = (!edits.is_empty()).then(|| rewrite(&edits)).flatten();
        if text.is_none() && !std::mem::take(&mut edits).is_empty() {
            for (index, entry) in
                entries.iter().enumerate().filter(|(index, _)| !works[*index].edits.is_empty()).collect::<Vec<_>>()
            {
                let more = [edits.clone(), edits_of(index, &works)].concat();
                match rewrite(&more) {
                    Some(rewritten) => (edits, text) = (more, Some(rewritten)),
                    None => works[index].give_up(entry),
                }
            }
        }

        let positions = LazyCell::new(|| Positions::of(part));
        let mut outcome = FileOutcome::default();
        for (Entry { document, .. }, work) in entries.iter().zip(works) {
            outcome.absorb(work.outcome);
            for (path, note) in work.notes {
                let line = match part.text.split_once("apiVersion") {
                    // Most notes are of this sort, and need no second parse.
                    Some((before, after)) if path == FieldPath::of(["apiVersion"]) && !after.contains("apiVersion") => {
                        part.line + before.matches('\n').count()
                    }
                    _ => positions.blamed(&document.path.join(&path), true).start.line,
                };
                outcome.notes.push(MigrationNote { file: part.file.to_string(), line, new_line: line, ..note });
            }
        }
        (text.map(|text| Splice::new(part.offset..part.offset + part.text.len(), text)), outcome)
    }

    fn document(self, Entry { document, role }: &Entry, extent: Extent) -> Work {
        let (mut work, top) = (Work::default(), FieldPath::default());
        match role {
            Role::Object(gvk) => {
                work.outcome.objects = usize::from(extent == Extent::Whole);
                if !self.object(gvk, &document.value, extent, &top, &mut work) {
                    return work;
                }
            }
            Role::Kustomization => {}
            Role::IncompleteObject | Role::Other => return work,
        }
        let mut edited = (!work.edits.is_empty()).then(|| document.value.clone());
        edited.iter_mut().for_each(|value| work.edits.iter().for_each(|edit| edit.apply(value)));
        let start = work.notes.len();
        for (path, mention) in references::mentions(edited.as_ref().unwrap_or(&document.value)) {
            match mention {
                Mention::Object(gvk, value) => _ = self.object(&gvk, value, extent.of_part(value), &path, &mut work),
                Mention::Reference(gvk, value) => self.reference(&gvk, value, &path, &mut work),
                Mention::Selector { fields, holder } => self.selector(fields, holder, &path, &mut work),
                Mention::Rule(rule) => self.rule(rule, &path, &mut work),
                Mention::PatchText(text) => self.patch_text(text, &path, &mut work),
            }
        }
        // What is said of a place inside a document is said of that document.
        let (kind, name) = match role {
            Role::Object(gvk) => (gvk.to_string(), name_of(&document.value)),
            _ => ("Kustomization".to_owned(), String::new()),
        };
        for (path, note) in &mut work.notes[start..] {
            (note.kind, note.name, note.path) = (kind.clone(), name.clone(), path.to_string());
        }
        work
    }

    /// Returns whether the object is in order afterwards.
    fn object(self, gvk: &Gvk, value: &Value, extent: Extent, at: &FieldPath<'static>, work: &mut Work) -> bool {
        if extent == Extent::Patch && self.is_held(gvk, &value["metadata"]["name"]) {
            return false;
        }
        let note =
            |effect, message| MigrationNote { name: name_of(value), ..MigrationNote::new(effect, "", 0, gvk, message) };
        match self.mover.plan(gvk, value, extent) {
            Verdict::Unknown => work.outcome.unknown_kinds.extend(at.is_empty().then(|| gvk.to_string())),
            Verdict::Left(obstacle) => {
                work.outcome.hold(gvk, value, extent == Extent::Whole);
                let path = at.join(&obstacle.path);
                work.notes
                    .push((path, MigrationNote { name: name_of(value), ..MigrationNote::left("", 0, gvk, obstacle) }));
                return false;
            }
            Verdict::Planned(plan) => {
                if !plan.edits.is_empty() {
                    work.notes.push((at.child("apiVersion"), note(Effect::Changed, plan.summary(gvk))));
                    work.outcome.has_followers |= extent == Extent::Patch;
                }
                let Plan { edits, new_defaults, doubts, .. } = plan;
                work.edits.extend(edits.iter().map(|edit| edit.under(at)));
                let defaulted = new_defaults.into_iter().map(|(path, default)| {
                    let default = default.to_string();
                    (path, format!("had no default, and now defaults to {}", text::shortened(&default, 80)))
                });
                for (path, message) in defaulted.chain(doubts) {
                    work.notes.push((
                        at.join(&path),
                        MigrationNote { path: path.to_string(), ..note(Effect::Warning, message) },
                    ));
                }
            }
        }
        true
    }

    fn reference(self, gvk: &Gvk, value: &Value, at: &FieldPath<'static>, work: &mut Work) {
        let Some(Ok(route)) = self.mover.route(gvk).filter(|_| !self.is_held(gvk, &value["name"])) else { return };
        work.follow(at, route.retyping(gvk), route.to);
    }

    /// A selector may leave out the group or the version.
    fn selector(self, fields: &Value, holder: &Value, at: &FieldPath<'static>, work: &mut Work) {
        let parts =
            |gvk: &Gvk| [("group", gvk.group.clone()), ("version", gvk.version.clone()), ("kind", gvk.kind.clone())];
        let is_selected =
            |gvk: &&Gvk| parts(gvk).iter().all(|(key, own)| fields.get(key).is_none_or(|given| given == own));
        let of_kind = self.mover.old_kinds().filter(|gvk| fields.get("kind").is_none_or(|kind| *kind == gvk.kind));
        let selected = Vec::from_iter(of_kind.filter(is_selected));
        if selected.iter().any(|gvk| self.is_held(gvk, &fields["name"])) {
            return;
        }
        let routes = Vec::from_iter(selected.iter().filter_map(|gvk| self.mover.route(gvk)?.ok()));
        let changes = |to: &Gvk| {
            Vec::from_iter(parts(to).into_iter().filter(|(key, new)| fields.get(key).is_some_and(|old| old != new)))
        };
        let Some(route) = routes.iter().max_by_key(|route| route.to) else { return };

        let patch =
            holder["patch"].as_str().map(str::to_owned).or_else(|| (self.read_neighbour)(holder["path"].as_str()?));
        let pointers = references::pointers(fields, holder);
        let is_pointed_at = |field: &&str| pointers.iter().chain(&patch).any(|text| references::points_at(text, field));
        // A patch that names its version is reshaped as an object is.
        let values = patch.as_deref().filter(|text| !text.contains("apiVersion")).unwrap_or_default();
        let in_values =
            routes.iter().flat_map(|route| route.gone_fields()).filter(|one| references::has_key(values, one));
        let in_pointers = routes.iter().flat_map(|route| route.moved_fields()).filter(is_pointed_at);
        let obstacle = match in_pointers.chain(in_values).min() {
            Some(field) => Some(format!(
                "has a {} that points at {field}, which has another place in {}",
                if patch.is_some() { "patch" } else { "path" },
                route.to.api_version()
            )),
            None if routes.iter().any(|other| changes(other.to) != changes(route.to)) => {
                Some("selects kinds that moved to different places".to_owned())
            }
            None => None,
        };
        match obstacle {
            Some(reason) => {
                let obstacle = Obstacle::new(FieldPath::default(), reason, "rewrite the patch and its target by hand");
                work.notes.push((at.clone(), MigrationNote::left("", 0, "", obstacle)));
            }
            None => {
                let set =
                    |(key, new): (&'static str, String)| Edit::Set { path: FieldPath::of([key]), value: new.into() };
                work.follow(at, changes(route.to).into_iter().map(set).collect(), route.to);
            }
        }
    }

    /// It is not rewritten, since that would grant or intercept more than it did.
    fn rule(self, rule: &Value, at: &FieldPath<'static>, work: &mut Work) {
        let covered = self.mover.old_kinds().filter(|gvk| references::rule_covers(rule, gvk));
        let targets = covered.filter_map(|gvk| Some(self.mover.route(gvk)?.ok()?.to));
        let missed = BTreeSet::from_iter(targets.filter(|to| !references::rule_covers(rule, to)).map(Gvk::to_string));
        if !missed.is_empty() {
            let missed = text::some_of(&Vec::from_iter(missed), 4);
            let message = format!("names an API that is gone, and does not cover {missed}");
            work.notes.push((at.clone(), MigrationNote::new(Effect::Warning, "", 0, "", message)));
        }
    }

    fn patch_text(self, text: &str, at: &FieldPath<'static>, work: &mut Work) {
        let FileOutcome { text, notes, has_followers, .. } = self.file(&"".into(), text, Purpose::Patch);
        work.edits.extend(text.map(|text| Edit::Set { path: at.clone(), value: text.into() }));
        work.notes
            .extend(notes.into_iter().map(|note| (at.clone(), MigrationNote { message: note.sentence(), ..note })));
        work.outcome.has_followers |= has_followers;
    }

    fn is_held(self, gvk: &Gvk, name: &Value) -> bool {
        let mut of_kind = self.held.range((gvk.clone(), String::new())..).take_while(|(kind, _)| kind == gvk);
        name.as_str()
            .map_or_else(|| of_kind.next().is_some(), |name| self.held.contains(&(gvk.clone(), name.to_owned())))
    }
}

impl Work {
    fn follow(&mut self, at: &FieldPath<'static>, edits: Vec<Edit>, to: &Gvk) {
        if !edits.is_empty() {
            self.edits.extend(edits.iter().map(|edit| edit.under(at)));
            self.notes.push((at.clone(), MigrationNote::new(Effect::Changed, "", 0, "", format!("now names {to}"))));
            self.outcome.has_followers = true;
        }
    }

    /// For a document whose text cannot take its edits.
    fn give_up(&mut self, Entry { document, role }: &Entry) {
        let reason = "cannot be rewritten in place without changing something else, such as another use of an anchor or the blank lines of a last `|+` string";
        let planned = Vec::from_iter(self.notes.iter().map(|(_, note)| note.sentence())).join("; ");
        let obstacle = Obstacle::new(FieldPath::default(), reason, format!("make this change by hand: {planned}"));
        let (kind, name) =
            self.notes.first().map(|(_, note)| (note.kind.clone(), note.name.clone())).unwrap_or_default();
        self.notes = vec![(FieldPath::default(), MigrationNote { name, ..MigrationNote::left("", 0, kind, obstacle) })];
        if let Role::Object(gvk) = role {
            self.outcome.hold(gvk, &document.value, true);
        }
    }
}
