"""Every reduct, or every cheapest one."""
