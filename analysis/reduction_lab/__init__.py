"""Plans, runs and analyses Reduction Lab's studies. The command line is the public interface."""
