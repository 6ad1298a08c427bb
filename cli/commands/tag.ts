// `titer tag`.

export const tagCommand = (): Promise<boolean> => Promise.reject(new Error("tag is being written."));
