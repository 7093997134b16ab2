// Turns an agent's text into HTML for a rich editor. Editors can be set up to keep any markup, so none is
// trusted to clean it: each "<" that goes in starts a harmless tag, or something that the document already held.
import { host } from '../host.js';

const ELEMENTS = ('a abbr address article aside b bdi bdo big blockquote br caption center cite code col colgroup dd del ' +
  'details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li mark ol p pre q s ' +
  'samp section small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var wbr').split(' ');
const PLAIN_ATTRIBUTES = ('align alt border cellpadding cellspacing class color colspan data-list datetime dir face ' +
  'height id lang loading name rel reversed role rowspan scope size sizes srcset start style target title type valign width').split(' ');
const URL_ATTRIBUTES = ['href', 'src', 'cite'];
// "&" cannot stand before the first slash, where a character reference could spell a scheme.
const HARMLESS_URL = /^["']?(https?:|mailto:|tel:|[^:&/?#]*([/?#]|$))/i;

// Only tags that every parser reads alike, with no "<" inside. Whatever else starts with "<" is text.
const ATTRIBUTE = /[\t\n ]+([\w:.-]+)(?:=("[^"<]*"|'[^'<]*'|[^\s"'<>=`]+))?/g;
const PIECE = new RegExp(
  String.raw`<(script|style)\b[^]*?(?:<\/\1>|$)|<!--[^]*?(?:-->|$)|<\/?([a-z][\w:-]*)((?:${ATTRIBUTE.source})*)[\t\n ]*\/?>|<`, 'gi');
const SIGN_OF_HTML = /<\/([a-z][a-z\d]*)>|<(br|hr|img)\b[^<>]*>|&(amp|lt|gt|nbsp|quot|#\d+);/gi;
const UP_TO_LAST_BLOCK = /^[^]*<\/(p|div|h\d|ul|ol|table|blockquote|pre|figure)>/i;

/** @param {string} text */
const escape = (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;');

/** @param {string} text */
const isHTML = (text) => [...text.matchAll(SIGN_OF_HTML)].some(([, name]) => !name || ELEMENTS.includes(name.toLowerCase()));

/** @param {string} text A blank line starts a paragraph; runs of spaces are kept as an editor keeps typed ones. */
function paragraphs(text) {
  return text.split('\n\n').filter(Boolean)
    .map((part) => `<p>${escape(part).replace(/^ | (?= )/gm, '&nbsp;').replace(/\n/g, '<br>')}</p>`).join('');
}

/**
 * @param {string} attributes
 * @param {string} present The editor's content, whose data attributes may be used again.
 */
function checkAttributes(attributes, present) {
  for (const [whole, written, value = ''] of attributes.matchAll(ATTRIBUTE)) {
    const name = written.toLowerCase();
    const isHarmless = URL_ATTRIBUTES.includes(name) ? HARMLESS_URL.test(value)
      : PLAIN_ATTRIBUTES.includes(name) || name.startsWith('aria-') || (name.startsWith('data-') && value && present.includes(whole));
    if (!isHarmless) throw new Error(`That ${name} attribute is not accepted, since it could run script. Leave it out.`);
  }
}

/**
 * Returns the HTML for a value, which is plain text unless it has closing tags or character references.
 * @param {string} value
 * @param {string} present The editor's content now. Its embeds and comments may stay, unchanged.
 * @returns {string}
 */
export function toHTML(value, present) {
  const text = value.replace(/\r\n?/g, '\n');
  const known = new host.builtins.Set(present.replace(/\r\n?/g, '\n').match(PIECE));
  known.delete('<');
  if (!isHTML(text) && !text.match(PIECE)?.some((piece) => known.has(piece))) return paragraphs(text);

  // Text that was appended to a document is still plain.
  const blocks = UP_TO_LAST_BLOCK.exec(text)?.[0] ?? text;
  const rest = text.slice(blocks.length);
  const appended = isHTML(rest) || rest.match(PIECE)?.some((piece) => known.has(piece)) ? '' : rest;
  return text.slice(0, text.length - appended.length).replace(PIECE, (piece, _, name, attributes) => {
    if (known.has(piece) || /^<!--[^<>]*-->$/.test(piece)) return piece;
    if (!ELEMENTS.includes(name?.toLowerCase())) return piece.replace(/</g, '&lt;');
    checkAttributes(attributes, present);
    return piece;
  }) + paragraphs(appended.trim());
}
