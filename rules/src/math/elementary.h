/// These are C's functions of the same names, with the same special cases. Unlike a C library's, they give the same
/// bits everywhere, since they use only operations whose results IEEE 754 lays down. Each is within one unit in the
/// last place, and exact if the true result is a double.
#ifndef ORRERY_RULES_MATH_ELEMENTARY_H
#define ORRERY_RULES_MATH_ELEMENTARY_H

double rules_sin(double x);
double rules_cos(double x);
double rules_tan(double x);
double rules_asin(double x);
double rules_acos(double x);
double rules_atan2(double y, double x);

double rules_exp(double x);
double rules_log(double x);
double rules_log2(double x);
double rules_log10(double x);
double rules_pow(double x, double y);

#endif
