/** What the server's commands and its one notification carry. docs/editors.md describes them. */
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

export interface Suggestion {
  path: string;
  symbol?: string;
  location: Location;
  strength: string;
  alert: boolean;
  reason: string;
  evidence: Evidence[];
}

export interface Report {
  root: string;
  changed: number;
  suggestions: Suggestion[];
  notes: string[];
}

export interface ProjectStatus extends Report {
  base: string | null;
  activity?: string;
  problem?: string;
  concernsVersion: number;
}

export interface Concern {
  id: number;
  title: string;
  words: string[];
  spread: string;
  location: Location;
}

export interface Place {
  path: string;
  text: string;
  location: Location;
}

export interface ChangedFile {
  path: string;
  before: string;
  after: string;
}

/** Each command's arguments and its answer. The first argument is the URI of a project or of a file in it. */
export interface Commands {
  "tacit.listSuggestions": [[uri: string], Report];
  "tacit.listConcerns": [[uri: string, words?: string], { concerns: Concern[]; notes: string[] }];
  "tacit.listPlaces": [[uri: string, concern: number, exceptRow?: number], { title: string; places: Place[] }];
  "tacit.explanation": [[uri: string, other?: string, symbol?: string], string];
  "tacit.commitFiles": [[uri: string, sha: string], ChangedFile[]];
  "tacit.blobText": [[uri: string, blob: string], string];
  "tacit.dismiss": [[uri: string, target: string, symbol?: string], null];
  "tacit.mute": [[uri: string, target: string, symbol?: string], null];
  "tacit.reindex": [[uri: string], null];
}
