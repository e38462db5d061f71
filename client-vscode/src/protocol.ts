/**
 * What the server offers beyond standard LSP, to any client.
 *
 * With the capability `experimental.tacitStatus`, it sends `tacit/status` ({ projects: ProjectStatus[] }) whenever
 * findings, activity or concerns change. With `experimental.tacitUndo`, it confirms decisions by `tacit/done` (Done).
 *
 * Lenses and code actions run tacit.showSuggestions, showPlaces, showWhy and showNextPlace, which need only standard
 * LSP. A client may take them over, and call listSuggestions, listPlaces, explanation or nextPlace with their arguments.
 */
import type { Location } from "vscode-languageclient";

export interface Commit {
  sha: string;
  subject: string;
  author: string;
  day: string;
}

export interface Evidence {
  text: string;
  commits: Commit[];
}

/** One place of a finding. */
export interface Suggestion {
  finding: string;
  path: string;
  /** In the file as it was saved, from 1. */
  line: number;
  symbol?: string;
  /** The line's code, if the evidence points to a line. */
  text?: string;
  /** What its edit does, if it has one. */
  fix?: string;
  location: Location;
  strength: string;
  alert: boolean;
  reason: string;
  evidence: Evidence[];
}

export interface Finding {
  id: string;
  kind: string;
  title: string;
  strength: string;
  alert: boolean;
  /** The changed file that holds the cause. If it was deleted, there is no `cause`. */
  source: string;
  cause?: Location;
  reasons: [Evidence, ...Evidence[]];
}

/** Both lists start with the best finding. */
export interface Report {
  root: string;
  changed: number;
  findings: Finding[];
  suggestions: Suggestion[];
  notes: string[];
}

/** `undo` is the title to give to tacit.undo, and `files` the number of files that were edited. */
export interface Done {
  root: string;
  message: string;
  undo: string;
  files: number;
}

export interface ProjectStatus extends Report {
  base: string | null;
  activity?: string;
  problem?: string;
  concernsVersion: number;
}

export interface Concern {
  id: number;
  kind: string;
  title: string;
  words: string[];
  spread: string;
  summary: string;
  location: Location;
}

export interface Place {
  path: string;
  text: string;
  /** "home" or "outpost" for a feature, "follows" or "exception" for a convention. Places are sorted by it. */
  role: string;
  location: Location;
}

export interface ChangedFile {
  path: string;
  before: string;
  after: string;
}

/**
 * Each command's arguments and its answer. `uri` is a project's, or that of a file in it. `target` is a finding's id, or
 * the URI of a file that it suggests. Rows count from 0. tacit.fix edits all places, or the one at `line` of `uri`.
 */
export interface Commands {
  "tacit.listSuggestions": [[uri: string], Report];
  "tacit.listConcerns": [[uri: string, words?: string], { concerns: Concern[]; notes: string[] }];
  "tacit.listPlaces": [[uri: string, concern: number, exceptRow?: number], { title: string; places: Place[] }];
  "tacit.explanation": [[uri: string, target?: string], string];
  "tacit.commitFiles": [[uri: string, sha: string], ChangedFile[]];
  "tacit.blobText": [[uri: string, blob: string], string];
  "tacit.nextPlace": [[uri: string, row: number, direction: 1 | -1], { message: string; location?: Location }];
  "tacit.goTo": [[uri: string, row: number], null];
  "tacit.fix": [[uri: string, target: string, line?: number], null];
  "tacit.dismiss": [[uri: string, target: string], null];
  "tacit.mute": [[uri: string, target: string], null];
  "tacit.hideConcern": [[uri: string, concern: number], null];
  "tacit.renameConcern": [[uri: string, concern: number, name: string], null];
  "tacit.listUndo": [[uri: string], string[]];
  "tacit.undo": [[uri: string, title?: string], null];
  "tacit.reindex": [[uri: string], null];
}
