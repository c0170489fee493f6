//! What a session keeps when its process is killed or its disk fills up.

mod client;
mod full_disk;
mod kills;
