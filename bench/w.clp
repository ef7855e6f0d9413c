; Workload W in CLIPS. An event is a fact, which a rule of low salience retires once the others have heard it.
; Load this file, and call (measure CYCLES EXTRA_RULES). It prints its CPU seconds.

(defglobal
  ?*events* = 0
  ?*injections* = 0
  ?*cancellations* = 0
  ?*exhaustions* = 0)

(deftemplate card (slot id) (slot zone) (slot tag (default none)))
(deftemplate condition-gained (slot agent) (slot condition))
(deftemplate moved (slot card) (slot to))
(deftemplate play-attempt (slot card))
(deftemplate play (slot card))
(deftemplate play-cancelled (slot card))

(defrule retire-event
  (declare (salience -1))
  (or ?event <- (condition-gained)
      ?event <- (moved)
      ?event <- (play)
      ?event <- (play-cancelled))
  =>
  (retract ?event)
  (bind ?*events* (+ ?*events* 1)))

(defrule allow-play
  (declare (salience -1))
  ?attempt <- (play-attempt (card ?id))
  =>
  (retract ?attempt)
  (bind ?*events* (+ ?*events* 1))
  (assert (play (card ?id))))

(defrule block-precision
  (card (id tremor) (zone hand))
  (card (id ?id) (tag precision))
  ?attempt <- (play-attempt (card ?id))
  =>
  (retract ?attempt)
  (bind ?*events* (+ ?*events* 1))
  (assert (play-cancelled (card ?id)))
  (bind ?*cancellations* (+ ?*cancellations* 1)))

(defrule spend
  ?card <- (card (id ?id) (zone hand) (tag dud))
  (play (card ?id))
  =>
  (modify ?card (zone exhausted))
  (assert (moved (card ?id) (to exhausted)))
  (bind ?*exhaustions* (+ ?*exhaustions* 1)))

(defrule recycle
  (declare (salience -2))
  ?card <- (card (zone exhausted))
  =>
  (modify ?card (zone limbo)))

(deffunction injected-by (?id ?condition)
  (build (format nil
    "(defrule inject-%s
       (condition-gained (condition %s))
       ?card <- (card (id %s) (zone limbo))
       =>
       (modify ?card (zone hand))
       (assert (moved (card %s) (to hand)))
       (bind ?*injections* (+ ?*injections* 1)))"
    ?condition ?condition ?id ?id)))

(deffunction set-up (?conditions ?duds ?extra-rules)
  (progn$ (?id ?duds)
    (injected-by ?id (nth$ ?id-index ?conditions)))
  (loop-for-count (?index ?extra-rules)
    (injected-by wince (sym-cat absent- ?index)))
  (reset)
  (assert (card (id strike) (zone hand) (tag precision)))
  (progn$ (?id ?duds)
    (assert (card (id ?id) (zone limbo) (tag dud)))))

; The function (time) reads the wall clock. Linux gives a process's CPU time here, in nanoseconds.
(deffunction cpu-seconds ()
  (open "/proc/self/schedstat" statistics "r")
  (bind ?nanoseconds (read statistics))
  (close statistics)
  (/ ?nanoseconds 1e9))

(deffunction measure (?cycles ?extra-rules)
  (bind ?conditions (create$ distracted suffering unsteady trembling reeling))
  (bind ?duds (create$ wince retch stagger tremor blackout))
  (set-up ?conditions ?duds ?extra-rules)
  (bind ?start (cpu-seconds))
  (loop-for-count (?cycle ?cycles)
    (bind ?dud (+ 1 (mod ?cycle 5)))
    (assert (condition-gained (agent p1) (condition (nth$ ?dud ?conditions))))
    (run)
    (assert (play-attempt (card strike)))
    (run)
    (assert (play-attempt (card (nth$ ?dud ?duds))))
    (run))
  (bind ?seconds (- (cpu-seconds) ?start))
  (if (and (= ?*injections* ?cycles)
           (= ?*cancellations* (div ?cycles 5))
           (= ?*exhaustions* ?cycles)
           (= ?*events* (* ?cycles 7)))
   then (printout t ?seconds crlf)
   else (printout t "wrong counts" crlf)))
