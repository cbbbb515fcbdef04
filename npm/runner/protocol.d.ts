// What core/examples and the runner say to each other. `core/examples/src/runner.rs` is the other side.

/** The first line of standard input. The bytes of `files` follow it, one after another. */
export interface Request {
  /** The files of this folder, by name. */
  sources: [string, string][];
  /** The real checkout. Every other path of the project is relative to it. */
  root: string;
  /** Each path with its length in bytes. */
  files: [string, number][];
  /** Each link with its target. */
  links: [string, string][];
  plan: NodePlan | PythonPlan;
  /** A hash of the files, the plan and the sources. */
  key: string;
  timeout_ms: number;
  fresh: boolean;
  /** The folder of recorded runs. */
  records: string | null;
  /** Where fallow is installed. */
  package_dir: string | null;
  virtual_env: string | null;
}

export interface NodePlan {
  interpreter: "node";
  /** The blocks to run, in order. They are among the files. */
  blocks: { path: string; number: number }[];
  modules: Record<string, Source>;
  /** The file behind each specifier that the project's packages export. */
  entries: Record<string, Record<ImportManner, string>>;
  /** Folders whose installed dependencies the blocks can use too. */
  bases: string[];
}

export type ImportManner = "import" | "require";

export interface Source {
  /** The file that each specifier means, or `null` if this state lacks it. Dependencies are left out. */
  imports: Record<string, string | null>;
  jsx_runtime: string | null;
  /** What classic JSX calls for an element, then for a fragment. */
  jsx_factories: string[];
  has_decorators: boolean;
}

export interface PythonPlan {
  interpreter: "python";
  blocks: { path: string; number: number }[];
  /** The folders that hold importable packages, nearest first. */
  roots: string[];
}

/** `context.json` in the scratch folder, for the code that runs beside the example. */
export interface Context {
  root: string;
  /** The copy of the project. */
  project: string;
  plan: Request["plan"];
  /** The path of sucrase. */
  compiler?: string;
}

export interface Launch {
  program: string;
  args: string[];
  env: Record<string, string>;
  version: string;
  /** Paths that change when dependencies are installed. */
  installs: string[];
  compiler?: string;
}

/** A line of `notes` in the scratch folder. */
export interface Note {
  /** The number of the block that starts. */
  block?: number;
  /** What the guard refused. */
  network?: string;
  /** Why the error that ended the run is no fault of the example. */
  obstacle?: string;
  /** The name that a block read and nothing defines. */
  undefined_name?: string;
}

export interface Run {
  id: string;
  status: "passed" | "failed" | "timed_out" | "not_runnable";
  exit_code?: number;
  stdout: string;
  stderr: string;
  reason?: string;
  duration_ms: number;
  is_recorded: boolean;
}

export type Reply = { run: Run } | { failure: { message: string; help: string } };
