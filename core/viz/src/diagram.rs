//! The module graph as text for Graphviz or Mermaid.

use fallow_host::words::escape;
use rustc_hash::FxHashMap;

use crate::Page;
use crate::files::File;
use crate::knots::KnotKind;

#[derive(Clone, Copy)]
pub enum Diagram {
    Dot,
    Mermaid,
}

/// The importer, the imported file, and the colour of a marked import.
type Edge = (usize, usize, Option<&'static str>);

impl Page {
    pub fn diagram(&self, kind: Diagram) -> String {
        let files = self.files.iter().enumerate().filter(|(_, file)| !file.off_map);
        let (nodes, edges): (String, String) = match kind {
            Diagram::Dot => (files.map(dot_node).collect(), self.edges().into_iter().map(dot_edge).collect()),
            Diagram::Mermaid => {
                (files.map(mermaid_node).collect(), self.edges().into_iter().enumerate().map(mermaid_edge).collect())
            }
        };
        match kind {
            Diagram::Dot => format!("digraph fallow {{\n  rankdir=LR;\n  node [shape=box];\n{nodes}{edges}}}\n"),
            Diagram::Mermaid => format!("graph LR\n{nodes}{edges}"),
        }
    }

    /// A violation through a barrel joins files that do not import each other directly.
    fn edges(&self) -> Vec<Edge> {
        let imports = self.files.iter().enumerate().flat_map(|(from, it)| it.imports.iter().map(move |&to| (from, to)));
        let mut colours: FxHashMap<_, _> = imports.map(|edge| (edge, None)).collect();
        for knot in self.knots.iter().rev() {
            let colour = if knot.kind == KnotKind::Cycle { "#d9730d" } else { "#b83bb0" };
            colours.extend(knot.edges.iter().map(|&edge| (edge, Some(colour))));
        }
        let mut edges: Vec<Edge> = colours.into_iter().map(|((from, to), colour)| (from, to, colour)).collect();
        edges.retain(|&(from, to, _)| !self.files[from].off_map && !self.files[to].off_map);
        edges.sort_unstable();
        edges
    }
}

fn fill(file: &File) -> Option<&'static str> {
    file.unused.map(|_| "#f6c3bd").or(file.entry.then_some("#c4e5d2"))
}

fn dot_node((index, file): (usize, &File)) -> String {
    let label = escape(&file.path).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let style = fill(file).map(|fill| format!(", style=filled, fillcolor=\"{fill}\"")).unwrap_or_default();
    format!("  n{index} [label=\"{label}\"{style}];\n")
}

fn dot_edge((from, to, colour): Edge) -> String {
    format!("  n{from} -> n{to}{};\n", colour.map(|colour| format!(" [color=\"{colour}\"]")).unwrap_or_default())
}

/// A label is read as Markdown and as HTML, so all but plain characters are written as entities.
fn mermaid_node((index, file): (usize, &File)) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || matches!(it, '/' | '.' | '-' | ' ');
    let letter = |it: char| if is_plain(it) { it.to_string() } else { format!("#{};", u32::from(it)) };
    let label: String = escape(&file.path).chars().map(letter).collect();
    let style = fill(file).map(|fill| format!("  style n{index} fill:{fill},color:#000\n")).unwrap_or_default();
    format!("  n{index}[\"{label}\"]\n{style}")
}

fn mermaid_edge((index, (from, to, colour)): (usize, Edge)) -> String {
    let style = colour.map(|colour| format!("  linkStyle {index} stroke:{colour}\n")).unwrap_or_default();
    format!("  n{from} --> n{to}\n{style}")
}
