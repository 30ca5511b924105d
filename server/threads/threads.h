/// threads/ holds the server's three uses of threads. None of them affects a world's results.
///
///   loop_lock     hands the event loop to another thread when one piece of work runs long
///   tick_pool     runs the ticks of different worlds at the same time
///   parallel_for  splits the passes of one large world's tick
#ifndef ORRERY_SERVER_THREADS_H
#define ORRERY_SERVER_THREADS_H

/// The most threads that each of the three may have, and so the largest --threads.
enum { THREADS_MAX = 256 };

#endif
