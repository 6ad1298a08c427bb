// How much of the store a command counted or transferred.

export interface Total {
  readonly count: number;
  readonly bytes: number;
}
