// `titer withdraw`.

export const withdrawCommand = (): Promise<boolean> => Promise.reject(new Error("withdraw is being written."));
