//! Which of a package's schemas are declared under `shared/`, and in which file there.
//!
//! A file that is imported alone sees none of its neighbours, but it can import a file of another folder. So a shape
//! that several kinds hold goes to one file for exactly those kinds, and no kind loads what it does not reach.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};

use super::catalog::{Catalog, Class, ClassId};
use crate::{
    kcl::{syntax::names, types::Type},
    model::NameSource,
};

const MOST_INITIALS: usize = 2;

pub fn assign(catalog: &mut Catalog, is_compact: bool) {
    let by_kind = !is_compact && catalog.classes.iter().all(|class| class.definition.name_source == NameSource::Group);
    let mut moved: Vec<bool> = catalog.classes.iter().map(|class| by_kind && class.users.len() > 1).collect();
    move_shadowed(catalog, &mut moved);

    let mut groups: BTreeMap<Option<&BTreeSet<&str>>, Vec<ClassId>> = BTreeMap::new();
    for (id, class) in catalog.classes.iter().enumerate().filter(|(id, _)| moved[*id]) {
        groups.entry(by_kind.then_some(&class.users)).or_default().push(id);
    }
    let mut taken = HashSet::default();
    for group in groups.into_values().collect::<Vec<_>>() {
        let names = group.iter().map(|id| &catalog.classes[*id].name);
        let shortest = names.min_by_key(|name| (name.len(), *name)).map_or("", String::as_str);
        let mut stem = names::file_stem(&names::snake_case(shortest));
        while !taken.insert(stem.clone()) {
            stem.push('2');
        }
        let stem: Arc<str> = stem.into();
        group.into_iter().for_each(|id| catalog.classes[id].shared_file = Some(stem.clone()));
    }
    catalog.fill_files();
    let stems = catalog.files.keys().copied().chain(catalog.shared_files.keys().map(|stem| &**stem));
    catalog.initials = initials(stems);
}

/// `secret_store` is `ss`. The names of schemas are long enough without their file's whole name in front.
fn initials<'s>(stems: impl Iterator<Item = &'s str>) -> HashMap<String, String> {
    let (mut all, mut counts) = (HashMap::default(), HashMap::default());
    for stem in stems {
        all.entry(stem.to_owned()).or_insert_with(|| {
            let words = stem.split('_').filter_map(|word| word.chars().find(char::is_ascii_alphabetic));
            let letters: String = words.take(MOST_INITIALS).collect();
            let count: &mut usize = counts.entry(letters.clone()).or_default();
            *count += 1;
            if *count == 1 && !letters.is_empty() { letters } else { format!("{letters}{count}") }
        });
    }
    all
}

/// In a package with `type port = int`, KCL reads the word `port` as `int`, even in a check on an attribute of that
/// name. A shared file has no aliases. What a moved schema needs follows it, and each leaves an alias behind.
fn move_shadowed(catalog: &Catalog, moved: &mut [bool]) {
    let mut aliases: HashSet<&str> = HashSet::default();
    for file in catalog.files.values() {
        aliases.extend(file.synonyms.iter().map(|(name, _)| name.as_str()));
        aliases.extend(file.aliases.iter().map(|placement| placement.public.name.as_str()));
    }
    loop {
        let classes = || catalog.classes.iter().enumerate();
        aliases.extend(classes().filter(|(id, _)| moved[*id]).map(|(_, class)| class.name.as_str()));
        let is_shadowed = |class: &Class| {
            class.schema.inline().is_some_and(|object| object.properties.keys().any(|name| aliases.contains(&**name)))
        };
        let mut pending: Vec<ClassId> =
            classes().filter(|(id, class)| !moved[*id] && is_shadowed(class)).map(|(id, _)| id).collect();
        if pending.is_empty() {
            return;
        }
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut moved[id], true) {
                pending.extend(needs(catalog, &catalog.classes[id]));
            }
        }
    }
}

/// The classes of the package that the types of its attributes name.
fn needs(catalog: &Catalog, class: &Class) -> Vec<ClassId> {
    let mut found = Vec::new();
    for field in class.schema.inline().into_iter().flat_map(|object| object.properties.values().chain(object.values()))
    {
        Type::of(field, &mut |record| {
            found.extend(catalog.class_of(record, class.definition.dialect));
            None
        });
    }
    found
}
