declare module '*.css.js' {
  const text: string;
  export default text;
}
