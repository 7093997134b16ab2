// Tells everybody who sees the site under --simulate that it is not for real.
import { showNotice } from './ui/notice.js';

showNotice({ id: 'simulation', banner: true, text: 'Simulation: nothing that would change this site is sent, by an agent or by you.' });
