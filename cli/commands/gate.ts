// `titer gate`.

export const gateCommand = (): Promise<boolean> => Promise.reject(new Error("gate is being written."));
