//! Joins the styles, the scripts and the data into one file that may load nothing.

use fallow_project::REPORT_START;
use sha2::{Digest, Sha256};

use crate::Page;

macro_rules! sources {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../npm/viz/", $name)))),*] };
}

const BOOT: &str = include_str!("../../../npm/viz/boot.js");
const STYLES: &[(&str, &str)] = sources!["theme.css", "shell.css", "views.css"];
const SCRIPTS: &[(&str, &str)] = sources![
    "data.js",
    "dialogs.js",
    "dom.js",
    "finder.js",
    "findings/align.js",
    "findings/browser.js",
    "findings/clones.js",
    "findings/code.js",
    "findings/detail.js",
    "findings/view.js",
    "graph/camera.js",
    "graph/layout.js",
    "graph/paint.js",
    "graph/panel.js",
    "graph/scene.js",
    "graph/shapes.js",
    "graph/view.js",
    "graph/wires.js",
    "list.js",
    "main.js",
    "map/layout.js",
    "map/lenses.js",
    "map/paint.js",
    "map/panel.js",
    "map/squarify.js",
    "map/view.js",
    "map/zoom.js",
    "parts.js",
    "route.js",
    "stage.js",
    "theme.js",
    "tree.js",
    "trend/chart.js",
    "trend/view.js",
    "words.js",
];

impl Page {
    pub fn html(&self) -> String {
        let modules: String =
            SCRIPTS.iter().map(|(name, source)| format!("\"{name}\"(module, require) {{\n{source}}},\n")).collect();
        // A browser hashes the text after it has turned CRLF, which a checkout on Windows may have, into LF.
        let script = format!("\"use strict\";\nconst module = {{}};\n{BOOT}module.exports({{\n{modules}}});\n");
        let script = script.replace("\r\n", "\n");
        let style = STYLES.iter().map(|(_, source)| *source).collect::<String>().replace("\r\n", "\n");
        let policy = format!(
            "default-src 'none'; script-src {}; style-src {}; img-src data:; base-uri 'none'; form-action 'none'; \
             require-trusted-types-for 'script'",
            hash(&script),
            hash(&style)
        );
        // Without a `<`, nothing in the data can end its element or open a comment.
        let data = serde_json::to_string(self).expect("a page is plain data").replace('<', "\\u003c");
        format!(
            r#"{REPORT_START}
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>fallow</title>
<link rel="icon" href="{ICON}">
<style>{style}</style>
</head>
<body>
<noscript>This report needs JavaScript. It loads nothing from the network.</noscript>
<script type="application/json" id="data">{data}</script>
<script>{script}</script>
</body>
</html>
"#
        )
    }
}

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'%3E\
                    %3Cpath fill='%232f7d5b' d='M1 1h10v18H1zM13 1h6v8h-6z'/%3E\
                    %3Cpath fill='%23e0a030' d='M13 11h6v8h-6z'/%3E%3C/svg%3E";

fn hash(text: &str) -> String {
    format!("'sha256-{}'", base64_simd::STANDARD.encode_to_string(&Sha256::digest(text)[..]))
}
