// Every browser that runs the page has Promise.withResolvers. Node.js has it from version 22, and Debian's is older.
Promise.withResolvers ??= () => {
  const resolvers = {};
  resolvers.promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
  return resolvers;
};
