//! A project as its files and manifests describe it.
