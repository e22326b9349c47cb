//! Hands each source to the file that fetches it.

use super::{Fetched, Source, download, local, release};
use crate::{
    base::error::Result,
    document::{Input, Loader, Location},
    io::files,
};

/// `read` gets the bytes. A cached copy that it refuses is fetched again, and only what it takes is cached.
pub fn fetch<T>(source: &Source, read: impl Fn(Fetched) -> Result<T>) -> Result<T> {
    let bundle = match source {
        Source::Stdin => local::bundle(Input::named(source, files::read_stdin()?))?,
        Source::Path(path) if path.is_dir() => local::folder(path)?,
        Source::Path(path) => local::bundle(loaded(Location::File(path.clone()))?)?,
        Source::Url(url) => local::bundle(loaded(Location::Url(url.clone()))?)?,
        Source::Release(version) => return release::fetch(version, read),
        #[cfg(feature = "cluster")]
        Source::Cluster(context) => return read(super::cluster::fetch(&source.to_string(), context.as_deref())?),
        #[cfg(not(feature = "cluster"))]
        Source::Cluster(_) => return Err(crate::base::error::Error::needs_feature(source, "cluster")),
    };
    read(bundle.into())
}

fn loaded(location: Location) -> Result<Input> {
    Ok(Input { bytes: Some(World.load(&location)?), ..Input::at(location) })
}

/// The disk and the network.
pub struct World;

impl Loader for World {
    fn load(&self, location: &Location) -> Result<Vec<u8>> {
        match location {
            Location::File(path) => files::read(path),
            Location::Url(url) => download::get(url, "check the URL; for a file on GitHub, use its Raw link"),
        }
    }

    fn canonical(&self, location: &Location) -> Option<Location> {
        match location {
            Location::File(path) => path.canonicalize().ok().filter(|path| path.is_file()).map(Location::File),
            Location::Url(_) => Some(location.clone()),
        }
    }
}
