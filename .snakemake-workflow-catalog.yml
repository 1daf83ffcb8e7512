usage:
  mandatory-flags:
    desc: >-
      Install the packages in requirements.txt first. The workflow finds or fetches the CUDA
      tools by itself. It measures if there is a GPU, and otherwise rebuilds the paper.
    flags: --cores all
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: false # `snakemake report` writes the project's own
