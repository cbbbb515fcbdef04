mod folder;
mod patch;
