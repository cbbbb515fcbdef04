// The data that `core/viz` writes into the page. A figure that is zero is left out.

export interface Data {
  version: string;
  project: string;
  commit: string | null;
  score: { score: number; grade: string; penalties: Record<string, number> } | null;
  /** Those that were checked. */
  areas: Area[];
  duplication_pct: number | null;
  history_since: string | null;
  notes: string[];
  files: File[];
  rules: Rule[];
  findings: Finding[];
  excerpts: string[];
  knots: Knot[];
  trend: { snapshots: { time: string; commit: string | null }[]; series: Series[] };
}

export interface File {
  path: string;
  off_map?: true;
  lines: number;
  entry?: true;
  /** The confidence of the finding. */
  unused?: "high" | "low";
  exports?: number;
  unused_exports?: number;
  unused_members?: number;
  duplicated_lines?: number;
  hotspot?: number;
  commits?: number;
  maintainability?: number;
  findings?: number;
  zone?: string;
  imports?: number[];
}

export type Area = "dead-code" | "architecture" | "duplication" | "health";

export interface Rule {
  id: string;
  title: string;
  area: Area;
  why: string;
  fix: string;
  total: number;
}

export interface Finding {
  rule: number;
  message: string;
  severity: "error" | "warn" | "off";
  doubt?: string;
  figures?: [name: string, value: string][];
  places: Place[];
  more_places?: number;
}

export interface Place {
  file: number;
  line?: number;
  end?: number;
  code?: [excerpt: number, firstLine: number];
}

export interface Knot {
  kind: "cycle" | "violation";
  label: string;
  edges: [from: number, to: number][];
  finding: number | null;
}

export interface Series {
  label: string;
  unit: string;
  higher_is_better: boolean;
  values: (number | null)[];
}

// What the page's own files share.

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A file or a folder. The figures of a folder are those of all files below it. */
export interface Item {
  name: string;
  path: string;
  parent?: Item;
  /** The largest first; none for a file. */
  children: Item[];
  file?: File;
  /** The indices of the files at or below it. */
  members: number[];
  lines: number;
}

/** One tab. It is built when first shown, and `show` follows each change of the address. */
export interface View {
  element: HTMLElement;
  show(params: URLSearchParams): void;
}
