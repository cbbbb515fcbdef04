mod support;
mod twins;
