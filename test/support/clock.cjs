// Preloaded into a process to move its clock: TEST_CLOCK is "+milliseconds" or a frozen time.
const real = Date.now;
const clock = process.env.TEST_CLOCK;
Date.now = () => Number(clock) + (/^[+-]/.test(clock) ? real() : 0);
