// `titer drift`.

export const driftCommand = (): Promise<boolean> => Promise.reject(new Error("drift is being written."));
