// Starts a report that is a file. A desk starts the same page in its own way.
/* global controlsOf:writable, markControls, startMarks, startName, startPage */
/* exported controlsOf */

controlsOf = markControls;
startMarks();
startName();
startPage();
