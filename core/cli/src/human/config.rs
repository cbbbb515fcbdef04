//! The config is JSON for people too. What is said about it goes to stderr, so that the rest can be piped.

use fallow_api::operations::config::{ConfigOutput, ConfigRequest, ShowConfig};

use super::{Human, View};
use crate::screen::{PLAIN, Screen};

const EXIT_NO_CONFIG: u8 = 3;

impl Human for ShowConfig {
    fn render(view: &mut View, request: &ConfigRequest, response: &ConfigOutput) {
        if !request.path {
            super::schema::put_json(view, response);
        } else if let Some(file) = &response.file {
            view.screen.put(PLAIN, file).end();
        }
    }

    fn notes(request: &ConfigRequest, response: &ConfigOutput) -> String {
        let mut screen = Screen::new(false);
        match &response.file {
            Some(_) if request.path => return String::new(),
            Some(file) => screen.put(PLAIN, &format!("loaded config: {file}")).end(),
            None => screen.put(PLAIN, "no config file found, so the defaults apply").end(),
        }
        for remark in &response.remarks {
            screen.put(PLAIN, &format!("warning: {}: {}", remark.path, remark.message)).end();
        }
        screen.finish()
    }

    fn exit_code(request: &ConfigRequest, response: &ConfigOutput) -> u8 {
        if request.path && response.file.is_none() { EXIT_NO_CONFIG } else { 0 }
    }
}
