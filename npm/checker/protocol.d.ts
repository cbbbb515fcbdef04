// What core/checker/src/bridge.rs sends and reads. Paths start from the root, with `/`.

export interface Request {
  root: string;
  /** The folder of the `typescript` package. */
  typescript: string;
  /** The configs that the user named. */
  projects: string[];
  /** Every config of the project. */
  configs: string[];
  /** Every source file. */
  files: File[];
  targets: Target[];
  /** Asks what a change to the first target reaches, and names files that may use it unseen. */
  spread_from: string[] | null;
}

export interface File {
  path: string;
  /** Present for the files to search. */
  text: string | null;
  /** It is in a language that the checker cannot read. */
  is_foreign: boolean;
  links: Link[];
}

/** Where fallow resolves an import to. */
export interface Link {
  specifier: string;
  targets: string[];
  is_static: boolean;
}

export interface Target {
  file: string;
  /** The export, or the owner of the member. */
  name: string;
  member: { name: string; line: number } | null;
  /** Counts only what other files reach through this very export, and not every use of what it exports. */
  as_export: boolean;
  /** A static member and an instance member of one name count as one. */
  has_both_sides: boolean;
  /** Every name under which it is exported. */
  names: string[];
  /** The files that could refer to it. */
  files: string[];
}

export type Namespace = "value" | "type";
export type Match = "exact" | "related" | "structural" | "string" | "untyped";

export interface Reference {
  file: string;
  line: number;
  col: number;
  kind: string;
  namespace: Namespace;
  matched: Match;
  name: string;
  within?: string;
  /** Of a re-export: the module that it names. */
  from?: string;
}

export interface Found {
  /** Empty when the checker does not know the target. */
  namespaces: Namespace[];
  references: Reference[];
}

/** Why the types in `file` may be wrong. */
export interface Flaw {
  file: string;
  /** The broken config; absent when no config owns the file. */
  config?: string;
  cause?: string;
}

export interface Answer {
  version: string;
  projects: string[];
  flaws: Flaw[];
  found: Found[];
  affected: { file: string; distance: number; via?: string }[];
}
