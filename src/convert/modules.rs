//! The modules that a program may import, and the constructor that they have for each kind.

use foldhash::HashMap;

use crate::{
    kcl::{CommonPrefix, Layout, names},
    model::{Definition, Gvk, Model, NameSource},
    package::KclModule,
};

/// How a program builds one sort of object.
#[derive(Debug)]
pub struct Constructor {
    /// What follows `import`.
    pub import: String,
    /// Aliases for that import, the best first.
    pub aliases: Vec<String>,
    pub schema: String,
    /// Whether the schema fills in `apiVersion` and `kind`.
    pub is_kind: bool,
    pub omits_defaults: bool,
}

pub struct Constructors {
    kinds: HashMap<Gvk, Constructor>,
    /// For documents of no kind.
    pub named: Option<Constructor>,
}

impl Constructors {
    /// Of two modules with one kind, the first counts. `model` has the definitions of all, and `named` is one of those.
    pub fn of(modules: &[KclModule], model: &Model, named: Option<&Definition>) -> Self {
        let (definitions, mut kinds) = (model.kinds(), HashMap::default());
        for module in modules {
            for (path, declarations) in &module.files {
                for declaration in declarations {
                    let Some((api_version, kind)) = declaration.api_version.as_ref().zip(declaration.kind.as_ref())
                    else {
                        continue;
                    };
                    let gvk = Gvk::new(api_version, kind);
                    let is_custom = definitions.get(&gvk).is_some_and(|one| one.name_source == NameSource::Group);
                    let stands_alone = is_custom && module.has_file_for_each_kind;
                    // Where the schema needs a longer name, its file also has the kind's own. A package may have it twice.
                    let has_short_name = stands_alone && declarations.iter().any(|one| one.name == gvk.kind);
                    let schema = if has_short_name { &gvk.kind } else { &declaration.name };
                    let constructor = Constructor {
                        import: import(module, path, stands_alone),
                        aliases: aliases(&gvk, stands_alone),
                        schema: schema.clone(),
                        is_kind: true,
                        omits_defaults: module.omits_defaults,
                    };
                    kinds.entry(gvk).or_insert(constructor);
                }
            }
        }
        Self { kinds, named: named.and_then(|definition| by_name(modules, model, definition)) }
    }

    pub fn kind(&self, gvk: &Gvk) -> Option<&Constructor> {
        self.kinds.get(gvk)
    }
}

fn import(module: &KclModule, file: &[String], is_file_alone: bool) -> String {
    let segments = &file[..file.len() - usize::from(!is_file_alone)];
    [&[names::segment(&module.name)], segments].concat().join(".")
}

/// `None` for a definition that is no schema in KCL, such as a list.
fn by_name(modules: &[KclModule], model: &Model, definition: &Definition) -> Option<Constructor> {
    let address = CommonPrefix::of(model).address(definition, Layout::Group);
    let schema = names::schema(&address.name);
    let files = modules.iter().flat_map(|module| module.files.iter().map(move |file| (module, file)));
    let candidates = files.filter(|(_, (_, declarations))| declarations.iter().any(|one| one.name == schema));
    // Several modules have no common prefix, so the address may be longer than the path in any one of them.
    let (module, (path, _)) = candidates.min_by_key(|(_, (path, _))| {
        (!address.package.0.ends_with(&path[..path.len() - 1]), usize::MAX - path.len())
    })?;
    let import = import(module, path, false);
    let aliases = vec![import.rsplit('.').take(2).collect::<Vec<_>>().into_iter().rev().collect()];
    definition.is_record.then_some(Constructor {
        import,
        aliases,
        schema,
        is_kind: false,
        omits_defaults: module.omits_defaults,
    })
}

/// As Go programs call them: `appsv1`, `corev1` and `rbacv1`. One kind's file is `httproutev1`.
fn aliases(gvk: &Gvk, is_file_alone: bool) -> Vec<String> {
    let group = gvk.group_name();
    let short = group.split('.').next().unwrap_or_default();
    let stems = if is_file_alone {
        [gvk.kind.clone(), format!("{short}{}", gvk.kind)]
    } else {
        [short, group].map(String::from)
    };
    let alias = |stem: String| {
        let letters: String = (stem + &gvk.version).chars().filter(char::is_ascii_alphanumeric).collect();
        names::segment(&letters.to_ascii_lowercase())
    };
    stems.map(alias).into()
}
