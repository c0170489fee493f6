//! The vocabulary and the seams of the snaffle runtime.
