//! What a session keeps when its process is killed, its disk fills up or a limit is passed.

mod client;
mod full_disk;
mod kills;
mod limits;
